package io.fabrictwin.twin;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.Results;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;

/** One leaf whose port grants no credits from second 20 to second 100. */
class SavedStateTest {
    private static final Scope SCOPE = Scope.live("f");
    private static final long SECOND = 1_000_000_000;
    private static final long START = 1_800_000_000 * SECOND;

    /** The file holds what commit f41637f saved after the first 50 seconds. */
    @Test
    void anIncidentThatVersion1SavedGoesOnAndEnds() throws IOException {
        Chain whole = new Chain();
        whole.feed(seconds(0, 200, 1), false);
        Chain upgraded = new Chain();
        Properties saved = new Properties();
        try (InputStream in = SavedStateTest.class.getResourceAsStream("state-v1.properties")) {
            saved.load(in);
        }
        for (String key : saved.stringPropertyNames()) {
            MapStore store = upgraded.stores.get(key.charAt(0) - '0');
            store.put(key.substring(2), Base64.getDecoder().decode(saved.getProperty(key)));
        }

        upgraded.feed(seconds(50, 200, 1), false);

        assertThat(upgraded.lastIncident()).isEqualTo(whole.lastIncident());
        assertThat(whole.lastIncident().getKind()).isEqualTo(IncidentKind.CREDIT_STALL);
        assertThat(whole.lastIncident().hasEndNs()).isTrue();
    }

    @Test
    void slowVoqCountersMakeOneIncidentWhateverTheRestarts() {
        Chain steady = new Chain();
        Chain restarted = new Chain();

        steady.feed(seconds(0, 200, 10), false);
        restarted.feed(seconds(0, 200, 10), true);

        assertThat(restarted.results).isEqualTo(steady.results);
        assertThat(steady.incidents())
                .extracting(Incident::getId)
                .containsOnly(steady.lastIncident().getId());
        assertThat(steady.lastIncident().getKind()).isEqualTo(IncidentKind.CREDIT_STALL);
    }

    private static List<Telemetry> seconds(int from, int to, int voqEvery) {
        List<Telemetry> records = new ArrayList<>();
        for (long second = from; second < to; second++) {
            long atNs = START + second * SECOND + SECOND / 2;
            long stalled = Math.max(0, Math.min(second, 100) - 20);
            long bytes = (second - stalled) * 1_000_000_000;
            FrameBuilder frame = new FrameBuilder("leaf").put(Kind.DEVICE, "", atNs, Metric.ROLE, "leaf");
            for (String port : List.of("in", "out")) {
                frame.put(Kind.PORT, port, atNs, Metric.UP, 1)
                        .put(Kind.PORT, port, atNs, Metric.SPEED_BPS, 100_000_000_000L)
                        .put(Kind.PORT, port, atNs, Metric.IN_BYTES, port.equals("in") ? bytes : 0)
                        .put(Kind.PORT, port, atNs, Metric.OUT_BYTES, port.equals("out") ? bytes : 0);
            }
            if (second % voqEvery == 0) {
                frame.put(Kind.VOQ, "leaf|out|0", atNs, Metric.OUT_BYTES, bytes)
                        .put(Kind.VOQ, "leaf|out|0", atNs, Metric.WATCHDOG_DELETES, stalled);
            }
            records.add(Tick.regular("c", START + second * SECOND, SECOND));
            records.add(frame.build("c", atNs));
        }
        return records;
    }

    /** The three stages, on one partition. */
    private static final class Chain {
        final List<MapStore> stores = List.of(new MapStore(), new MapStore(), new MapStore());
        final List<Results> results = new ArrayList<>();
        private List<Stage> stages = List.of();

        void feed(List<Telemetry> records, boolean restarting) {
            for (Telemetry record : records) {
                if (restarting || stages.isEmpty()) {
                    stages = List.of(
                            Stage.devices(FabricSettings.DEFAULT, 0, 1, stores.get(0)),
                            Stage.receivers(SCOPE, FabricSettings.DEFAULT, 0, 1, stores.get(1)),
                            Stage.fabric(SCOPE, FabricSettings.DEFAULT, 1, stores.get(2)));
                }
                accept(0, TelemetryCodec.encode(SCOPE, record));
            }
        }

        List<Incident> incidents() {
            return results.stream()
                    .flatMap(one -> one.getIncidentsList().stream())
                    .toList();
        }

        Incident lastIncident() {
            return incidents().get(incidents().size() - 1);
        }

        private void accept(int stage, byte[] record) {
            stages.get(stage).accept(record, new Stage.Output() {
                @Override
                public void send(int partition, byte[] next) {
                    accept(stage + 1, next);
                }

                @Override
                public void results(Results some) {
                    results.add(some);
                }

                @Override
                public void finished() {}
            });
        }
    }
}
