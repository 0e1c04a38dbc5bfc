package io.fabrictwin.collectors.names;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Readings;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProtocolJoinTest {
    private final ProtocolJoin join = new ProtocolJoin("lc1");

    @Test
    void snmpsPortsLandOnTheChipsAndNamesThatGnmiGives() {
        gnmi("lc1/asic0", "Ethernet0");
        gnmi("lc1/asic1", "Ethernet4");

        assertThat(snmp(0))
                .containsExactly(
                        "lc1/asic0 uptime", "lc1/asic0 Ethernet0=1", "lc1/asic1 uptime", "lc1/asic1 Ethernet4=2");
    }

    @Test
    void aPortThatGnmiHasYetToListWaitsAndIsNeverTakenForAnother() {
        gnmi("lc1/asic1", "Ethernet4");

        assertThat(snmp(0)).containsExactly("lc1/asic1 uptime", "lc1/asic1 Ethernet4=2");
    }

    @Test
    void whileGnmiIsAwaySnmpGoesOnAloneAndItsNamesAreGoneOnceGnmiIsBack() {
        assertThat(snmp(0)).isEmpty();
        assertThat(snmp(ProtocolJoin.GRACE_NS)).containsExactly("lc1 uptime", "lc1 Ethernet4=1", "lc1 Ethernet2/1=2");

        gnmi("lc1/asic0", "Ethernet0");
        gnmi("lc1/asic0", "Ethernet4");
        assertThat(snmp(2 * ProtocolJoin.GRACE_NS))
                .containsExactly(
                        "lc1 uptime",
                        "lc1 Ethernet4 gone",
                        "lc1 Ethernet2/1 gone",
                        "lc1/asic0 Ethernet0=1",
                        "lc1/asic0 Ethernet4=2");
    }

    @Test
    void aCounterComesFromSnmpOnlyWhileGnmiDoesNotGiveIt() {
        gnmi("lc1", "Ethernet4");
        Frame counted = new FrameBuilder("lc1")
                .put(Kind.PORT, "Ethernet0", 1, Metric.IN_BYTES, 7)
                .build("", 1);

        join.join("gnmi", counted, 0);
        assertThat(snmp(1)).containsExactly("lc1 uptime", "lc1 Ethernet4=2");
        assertThat(snmp(ProtocolJoin.GRACE_NS)).contains("lc1 Ethernet0=1");

        join.join("gnmi", counted, ProtocolJoin.GRACE_NS);
        join.lost("gnmi");
        assertThat(snmp(ProtocolJoin.GRACE_NS + 1)).contains("lc1 Ethernet0=1");
    }

    private void gnmi(String device, String port) {
        join.join(
                "gnmi",
                new FrameBuilder(device).put(Kind.PORT, port, 1, Metric.UP, 1).build("", 1),
                0);
    }

    /** The first port's alias is the second one's own name. */
    private List<String> snmp(long nowNs) {
        Frame frame = new FrameBuilder("lc1")
                .put(Kind.DEVICE, "", 1, Metric.UPTIME_S, 9)
                .put(Kind.PORT, "Ethernet4", 1, Metric.ALIASES, "Ethernet0")
                .put(Kind.PORT, "Ethernet2/1", 1, Metric.ALIASES, "Ethernet4")
                .put(Kind.PORT, "Ethernet4", 1, Metric.IN_BYTES, 1)
                .put(Kind.PORT, "Ethernet2/1", 1, Metric.IN_BYTES, 2)
                .build("", nowNs);
        List<String> rows = new ArrayList<>();
        for (Frame moved : join.join("snmp", frame, nowNs)) {
            if (moved.readings(Kind.DEVICE).has(Metric.UPTIME_S)) {
                rows.add(moved.device() + " uptime");
            }
            Readings ports = moved.readings(Kind.PORT);
            ports.gone().forEach(port -> rows.add(moved.device() + " " + port + " gone"));
            for (int row = 0; row < ports.rows(); row++) {
                if (ports.has(row, Metric.IN_BYTES)) {
                    rows.add(moved.device() + " " + ports.name(row) + "=" + ports.number(row, Metric.IN_BYTES));
                }
            }
        }
        return rows;
    }
}
