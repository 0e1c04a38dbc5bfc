package io.fabrictwin.analytics.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.results.LatencyMix;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.LatencyHistogram;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.PortWindow;
import io.fabrictwin.schemas.wire.results.Results;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RollupsTest {
    private static final long SECOND = 1_000_000_000L;
    private static final long START_S = 1_580_000_400L;

    private final Store store = SharedStore.store();
    private final Scope scope = SharedStore.newScope();
    private final String where = " WHERE fabric = '" + scope.fabric() + "'";

    @Test
    void rollupsKeepMaximaAndCountEachWindowOnceWhateverIsRepeatedOrLate() {
        write(window(10, 100), window(20, 300), window(70, 900));
        store.rollUpAll();
        write(window(20, 300), window(30, 200));
        write(window(10, 100));
        store.rollUpAll();

        String figures = "SELECT windows, out_bps_avg, out_bps_max, in_bps_max, p99_ns_high_max FROM ";
        assertThat(SharedStore.lines(figures + "port_minutes" + where + " ORDER BY time"))
                .containsExactly("3\t200\t300\t\\N\t600", "1\t900\t900\t\\N\tinf");
        assertThat(SharedStore.lines(figures + "port_hours" + where)).containsExactly("4\t375\t900\t\\N\tinf");
        assertThat(SharedStore.lines("SELECT round(arraySum(low_packets), -1) FROM latency_hours" + where))
                .containsExactly("1500");
    }

    @Test
    void aJobsHistoryLeavesOutItsNamesakesOfOtherRuns() {
        write(window(10, 100));
        for (String run : List.of("demo-1", "demo-2", scope.run())) {
            store.jobs(new Scope(scope.fabric(), run))
                    .addToThisRunAlone(List.of(new JobTable.Allocation(
                            "ring",
                            "",
                            "",
                            "RUNNING",
                            run.hashCode() & 0xffff,
                            null,
                            List.of(),
                            List.of("ncp-0|eth-0"))));
        }

        assertThat(SharedStore.lines(
                        "SELECT count() FROM job_history(fabric = '%s', run = 'live', job = 'ring', since = %d, until = %d, interval_s = 0)"
                                .formatted(scope.fabric(), START_S, START_S + 60)))
                .containsExactly("1");
    }

    @Test
    void aMinuteIsRolledUpOnceALaterOneHasBegun() {
        write(window(10, 100), window(70, 100));

        store.rollUp();

        assertThat(SharedStore.lines("SELECT toUnixTimestamp(time) FROM port_minutes" + where))
                .first()
                .isEqualTo(Long.toString(START_S));
    }

    @Test
    void aLongRangeIsReadFromMinutesAndItsQuantilesAreThoseOfTheMixedHistograms() {
        Results[] windows = IntStream.rangeClosed(1, 1100)
                .mapToObj(second -> window(second, 1 + second % 97))
                .toArray(Results[]::new);
        LatencyMix mix = new LatencyMix();
        Arrays.stream(windows).forEach(window -> mix.add(window.getLatencies(0)));
        write(windows);
        store.rollUpAll();
        String range = "(fabric = '%s', run = 'live', since = %d, until = %d, interval_s = 0)"
                .formatted(scope.fabric(), START_S, START_S + 1100);

        assertThat(SharedStore.lines("SELECT tier FROM history_step" + range)).containsExactly("minutes");
        Estimate p99 = mix.quantile(0.99);
        assertThat(Arrays.stream(SharedStore.lines(
                                        "SELECT p99_ns, p99_ns_low, p99_ns_high FROM latency_quantiles" + range)
                                .get(0)
                                .split("\t"))
                        .mapToDouble(Double::parseDouble)
                        .toArray())
                .containsExactly(new double[] {p99.getValue(), p99.getLow(), p99.getHigh()}, within(0.1));
    }

    @Test
    void aRangeOfTimeReadsOnlyItsOwnPeriods() {
        Results.Builder later = window(1800, 1).toBuilder();
        IntStream.range(0, 60_000).forEach(port -> later.addPortsBuilder().setPort("eth-" + port));
        write(window(10, 1), later.build());

        String estimate = SharedStore.lines("EXPLAIN ESTIMATE SELECT max(out_bps) FROM port_windows" + where
                        + " AND time < toDateTime(" + (START_S + 60) + ")")
                .get(0);

        assertThat(Long.parseLong(estimate.split("\t", -1)[3]))
                .as("rows to read, with a granule of each part that other tests left")
                .isLessThan(30_000);
        assertThat(SharedStore.lines(
                        "SELECT name FROM system.tables WHERE match(primary_key, 'toStartOf.*, (time|arrival)(,|$)')"))
                .isEmpty();
    }

    private void write(Results... windows) {
        BatchWriter writer = store.writer();
        Arrays.stream(windows).forEach(writer::add);
        writer.flush();
    }

    private Results window(int second, double load) {
        return Results.newBuilder()
                .setVersion(1)
                .setFabric(scope.fabric())
                .setRun(scope.run())
                .setWindowEndNs((START_S + second) * SECOND)
                .setWindowNs(SECOND)
                .setOverview(FabricWindow.getDefaultInstance())
                .addPorts(PortWindow.newBuilder()
                        .setDevice("ncp-0")
                        .setPort("eth-0")
                        .setOutBps(load)
                        .setP99Ns(
                                Estimates.band(load, load < 900 ? 2 * load : Double.POSITIVE_INFINITY, Basis.INFERRED)))
                .addLatencies(LatencyWindow.newBuilder()
                        .setLow(histogram(380 + second % 50, load))
                        .setValue(histogram(400 + second % 50, load))
                        .setHigh(histogram(420 + second % 50, load)))
                .build();
    }

    private static LatencyHistogram histogram(int bucket, double packets) {
        return LatencyHistogram.newBuilder()
                .addBuckets(bucket)
                .addPackets(packets)
                .build();
    }
}
