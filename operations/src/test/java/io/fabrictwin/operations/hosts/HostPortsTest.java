package io.fabrictwin.operations.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.store.HostTable;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Scope;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostPortsTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', nullValues = "-", textBlock = """
    gpu-7.example.org|eth2;              '';                    gpu-7; eth2
    GPU-7|eth2;                          to gpu-8;              gpu-7; eth2
    new-1|eth0;                          '';                    new-1; eth0
    0c:42:a1:00:00:01|0c:42:a1:00:00:01; gpu-8:ens1f0np0;       gpu-8; ens1f0np0
    '';                                  SERVER_gpu-7_eth3;     gpu-7; eth3
    '';                                  gpu-7 rail 2 (mlx5_2); gpu-7; mlx5_2
    '';                                  was gpu-7, now gpu-8;  -;     -
    '';                                  gpu-70;                -;     -
    """)
    void aPortsHostIsLearned(String peer, String description, @Nullable String host, @Nullable String nic) {
        HostPort port = new HostPorts(
                        List.of(),
                        List.of(new HostTable.PortFacts("a|1", peer, description)),
                        List.of("gpu-7", "gpu-8"))
                .on("a|1");

        assertThat(port == null ? null : port.host() + port.nics())
                .isEqualTo(host == null ? null : host + List.of(nic));
    }

    @Test
    void theMapOutranksLldpAndAStoredPortTellsItsNicsRates() {
        Scope scope = SharedStore.newScope();
        BatchWriter writer = SharedStore.store().writer();
        long startNs = 1_790_000_000_000_000_000L;
        writer.add(
                scope,
                new FrameBuilder("a")
                        .put(Kind.PORT, "1", startNs, Metric.PEER, "old|eth0")
                        .put(Kind.PORT, "2", startNs, Metric.PEER, "gpu-7|0C-42-A1-00-00-01")
                        .build("c", startNs));
        for (long second = 0; second <= 30; second += 15) {
            long nowNs = startNs + second * 1_000_000_000L;
            writer.add(
                    scope,
                    new FrameBuilder("gpu-7.example.org")
                            .put(Kind.NIC, "eth0", nowNs, Metric.IN_BYTES, 5)
                            .put(Kind.NIC, "eth1", nowNs, Metric.ALIASES, "0c:42:a1:00:00:01")
                            .put(Kind.NIC, "eth1", nowNs, Metric.PFC_IN_NS, second * 250_000_000)
                            .build("c", nowNs));
        }
        writer.flush();
        HostTable table = SharedStore.store().hosts(scope);
        table.replaceMap(List.of(new HostTable.Mapped("a|1", "gpu-8", "")));
        TimeRange range = new TimeRange(startNs, startNs + 30_000_000_000L);

        assertThat(PortHost.read(table, "a|1", range))
                .isEqualTo(new PortHost("a|1", "gpu-8", HostPort.Source.FILE, List.of()));
        assertThat(Objects.requireNonNull(PortHost.read(table, "a|2", range)).nics())
                .singleElement()
                .satisfies(nic -> {
                    assertThat(nic.name()).isEqualTo("eth1");
                    assertThat(nic.pausedShare()).isEqualTo(0.25);
                    assertThat(nic.inBps()).isNaN();
                });
    }
}
