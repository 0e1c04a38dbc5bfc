package io.fabrictwin.twin;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.time.Window;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class StageTest {
    private static final long WINDOW_NS = 1_000_000_000;

    @Test
    void whatIsSavedWhileAPartitionCatchesUpGrowsOnlyWithItsLag() {
        assertThat(bytesSavedWithALagOf(8_000)).isLessThan(6 * bytesSavedWithALagOf(2_000));
    }

    private static long bytesSavedWithALagOf(int windows) {
        MapStore store = new MapStore();
        Stage stage = Stage.receivers(Scope.live("f"), FabricSettings.DEFAULT, 0, 2, store);
        Sent sent = new Sent(record -> {});
        Sent toStage = new Sent(record -> stage.accept(record, sent));
        for (int sender = 0; sender < 2; sender++) {
            for (int window = 1; window <= windows; window++) {
                new Outbox(sender, 1, new Window(window * WINDOW_NS, WINDOW_NS), toStage).close();
            }
        }
        assertThat(sent.records).isEqualTo(windows);
        return store.bytesPut;
    }

    private static final class Sent implements Stage.Output {
        private final Consumer<byte[]> next;
        int records;

        Sent(Consumer<byte[]> next) {
            this.next = next;
        }

        @Override
        public void send(int partition, byte[] record) {
            records++;
            next.accept(record);
        }

        @Override
        public void results(Results results) {}

        @Override
        public void finished() {}
    }
}
