package io.fabrictwin.analytics.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.LatencyHistogram;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.Results;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StoredResultsTest {
    private static final long SECOND = 1_000_000_000L;
    /** Early in 2020: an import expires by the day on which it was stored. */
    private static final long START = 1_580_000_400L * SECOND;

    private static final String HOSTILE = "a'b\\c?{x}\n\"; DROP TABLE ticks_data -- é";

    private final Store store = SharedStore.store();
    private final Scope scope = new Scope(SharedStore.newScope().fabric(), HOSTILE);
    private final StoredRun run = store.run(scope);

    @Test
    void windowsStoredAgainInOtherBatchesAreCountedOnce() {
        write(window(1), window(2));
        write(window(2), window(3));
        write(window(1));

        assertThat(run.totals(TimeRange.ALL))
                .isEqualTo(new StoredRun.Totals(1, 300, 3, new TimeRange(START, START + 3 * SECOND)));
        assertThat(run.latency(TimeRange.ALL).toWindow().getValue().getPacketsList())
                .containsExactly(10.0, 10.0, 10.0);
        assertThat(run.totals(new TimeRange(START + SECOND, START + 2 * SECOND)).values())
                .isEqualTo(100);
    }

    @Test
    void theLatestWindowReadsBackWithItsUnknownsStillUnknown() {
        write(window(1), window(2));

        Windowed<FabricWindow> latest = run.latestFabric(TimeRange.ALL);

        assertThat(latest)
                .isEqualTo(new Windowed<>(START + 2 * SECOND, SECOND, window(2).getOverview()));
        assertThat(run.devices(latest))
                .extracting(Windowed::value)
                .isEqualTo(window(2).getDevicesList());
        assertThat(run.latencies(latest))
                .extracting(Windowed::value)
                .isEqualTo(window(2).getLatenciesList());
        assertThat(run.latestFabric(TimeRange.until(START))).isNull();
    }

    @Test
    void anIncidentIsItsHighestVersionWhateverTheOrderOfArrival() {
        Incident open = Incident.newBuilder()
                .setId("i")
                .setVersion(1)
                .setKind(IncidentKind.LINK_DOWN)
                .setSubject(HOSTILE)
                .setStartNs(START + 1)
                .setDetectedNs(START + SECOND)
                .setUpdatedNs(START + SECOND)
                .addEvidence(HOSTILE)
                .setImpact(
                        Impact.newBuilder().setCellsLost(Estimates.measured(3)).addLeaves("ncp-0"))
                .build();
        Incident ended = open.toBuilder()
                .setVersion(2)
                .setEndNs(START + 5 * SECOND)
                .setUpdatedNs(START + 6 * SECOND)
                .build();
        write(window(6).addIncidents(ended));
        write(window(1).addIncidents(open));

        assertThat(run.incidents(TimeRange.ALL)).containsExactly(ended);
        assertThat(run.incidents(TimeRange.since(START + 6 * SECOND))).isEmpty();
        assertThat(run.openIncidents(START + 3 * SECOND)).containsExactly(open);
        assertThat(run.openIncidents(START + 6 * SECOND)).isEmpty();
    }

    @Test
    void aTargetShowsItsLastStatusUntilItIsRemoved() {
        TargetStatus last = status("ncp-0", 2, TargetStatus.State.DISCONNECTED);
        BatchWriter writer = store.writer();
        Stream.of(
                        last,
                        status("ncp-0", 1, TargetStatus.State.SYNCED),
                        status("ncp-1", 1, TargetStatus.State.SYNCED),
                        status("ncp-1", 2, TargetStatus.State.REMOVED))
                .forEach(status -> writer.add(scope, status));
        writer.flush();

        assertThat(run.targets(TimeRange.ALL)).containsExactly(last);
    }

    @Test
    void anImportIsCompleteOnlyOnceItIsMarked() {
        write(window(1));
        assertThat(run.isComplete()).isFalse();

        run.markComplete(HOSTILE);

        assertThat(run.isComplete()).isTrue();
        assertThat(store.runs()).contains(scope);
        store.rollUpAll();
    }

    @Test
    void damagedResultsAreRefusedWholeAndThoseAroundThemAreKept() {
        BatchWriter writer = store.writer();
        byte[] whole = window(2).build().toByteArray();
        // One more latency row, whose device's name claims more bytes than the row has.
        byte[] damaged = ByteString.copyFrom(whole)
                .concat(ByteString.copyFrom(new byte[] {0x5a, 2, 0x0a, 9}))
                .toByteArray();

        writer.add(window(1).build());
        assertThatThrownBy(() -> writer.addResults(damaged)).hasMessageContaining("damaged results");
        assertThatThrownBy(() -> writer.add(window(2).setVersion(2).build())).hasMessageContaining("version 2");
        writer.add(window(3).build());
        writer.flush();

        assertThat(SharedStore.lines("SELECT toSecond(time), count() FROM device_windows WHERE fabric = '"
                        + scope.fabric() + "' GROUP BY 1 ORDER BY 1"))
                .containsExactly("1\t2", "3\t2");
    }

    @Test
    void eachOfThousandsOfNamesKeepsItsOwnRow() {
        Results.Builder window = window(1).clearDevices();
        for (int device = 1000; device < 6000; device++) {
            window.addDevicesBuilder()
                    .setDevice("ncp-" + device)
                    .setRole("é".repeat(device % 100))
                    .setLinksUp(device);
        }

        write(window);

        assertThat(run.devices(run.latestFabric(TimeRange.ALL)))
                .extracting(Windowed::value)
                .containsExactlyInAnyOrderElementsOf(window.getDevicesList());
    }

    private static TargetStatus status(String device, int second, TargetStatus.State state) {
        return new TargetStatus(
                "c",
                START + second * SECOND,
                device,
                "gnmi",
                state,
                null,
                -5L,
                new TargetStatus.Counts(1, 2, 3, 4),
                HOSTILE);
    }

    private void write(Results.Builder... windows) {
        BatchWriter writer = store.writer();
        Arrays.stream(windows).forEach(window -> writer.add(window.build()));
        writer.flush();
    }

    private Results.Builder window(int second) {
        LatencyHistogram histogram = LatencyHistogram.newBuilder()
                .addBuckets(400 + second)
                .addPackets(10)
                .build();
        return Results.newBuilder()
                .setVersion(1)
                .setFabric(scope.fabric())
                .setRun(scope.run())
                .setWindowEndNs(START + second * SECOND)
                .setWindowNs(SECOND)
                .setOverview(FabricWindow.newBuilder()
                        .setHealth(FabricWindow.Health.DEGRADED)
                        .setValues(100)
                        .setWorstHeadroom(Estimates.band(0.25, Double.POSITIVE_INFINITY, Basis.INFERRED)))
                .addDevices(DeviceWindow.newBuilder()
                        .setDevice("ncp-0")
                        .setState(DeviceWindow.State.REPORTING)
                        .setLinksUp(0))
                .addDevices(DeviceWindow.newBuilder().setDevice("ncp-1").setState(DeviceWindow.State.SILENT))
                .addLatencies(LatencyWindow.newBuilder()
                        .setValue(histogram)
                        .setLow(histogram)
                        .setHigh(histogram));
    }
}
