package io.fabrictwin.operations.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.store.HostTable;
import io.fabrictwin.analytics.store.JobTable.Allocation;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.PortWindow;
import io.fabrictwin.schemas.wire.results.Results;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

/** A job on one port, with a window each minute. */
class JobJudgeTest {
    private static final long MINUTE_NS = 60_000_000_000L;
    private static final long START_NS = 29_800_020 * MINUTE_NS;

    private final Store store = SharedStore.store();
    private final Scope scope = SharedStore.newScope();
    private final BatchWriter writer = store.writer();
    private final Allocation job =
            new Allocation("1", "llm", "ana", "RUNNING", START_NS, null, List.of("gpu-7"), List.of("ncp-0|eth-0"));

    @Test
    void aJobOfSeveralDaysThatHungWithinThisHourIsFoundStopped() {
        play(2150, minute -> minute <= 2110 ? 1e11 : 0);

        assertThat(judge(0, 2150).slowdown().since().getEpochSecond()).isEqualTo(at(2110) / 1_000_000_000L);
    }

    @Test
    void aJobThatHungLongBeforeTheQuestionIsFoundStopped() {
        play(300, minute -> minute <= 100 ? 1e11 : 0);

        assertThat(judge(285, 300).slowdown().since().getEpochSecond()).isEqualTo(at(100) / 1_000_000_000L);
    }

    @Test
    void theListDoesNotClearAJobWhoseDataEndedLongAgo() {
        play(120, minute -> 1e11);

        assertThat(List.of(120, 175))
                .map(now -> JobOverview.read(store, scope, TimeRange.ALL, at(now))
                        .jobs()
                        .get(0)
                        .measured())
                .containsExactly(true, false);
    }

    @Test
    void aHostIsReadUnderBothItsNamesAndAFileThatNeverChangesClearsNothing() {
        for (int minute = 1; minute <= 60; minute++) {
            FrameBuilder dcgm = new FrameBuilder("gpu-7").put(Kind.GPU, "0", at(minute), Metric.CLOCK_MHZ, 1980);
            if (minute > 45) {
                dcgm.put(Kind.GPU, "0", at(minute), Metric.XID, 79);
            }
            writer.add(scope, dcgm.build("c", at(minute)));
            writer.add(
                    scope,
                    new FrameBuilder("gpu-7.example.org")
                            .put(Kind.NIC, "eth0", at(minute), Metric.DROPPED_PACKETS, 6000L * Math.max(0, minute - 40))
                            .put(Kind.COLLECTIVE, "GPU0|all_reduce", at(minute), Metric.DURATION_NS, 5_000_000)
                            .build("c", at(minute)));
        }
        play(60, minute -> minute <= 40 ? 1e11 : 7e10);

        assertThat(judge(0, 60).suspects().toString()).isEqualTo("[gpu-7]");
        assertThat(judge(0, 60).toString())
                .contains("dropped 100 packets a second", "XID 79")
                .doesNotContain("as long as ever");
    }

    private JobReport.Attempt judge(int from, int now) {
        return new JobJudge(store, scope, at(now)).judge(job, new TimeRange(at(from), at(now)));
    }

    private void play(int minutes, IntToDoubleFunction bps) {
        for (int minute = 1; minute <= minutes; minute++) {
            writer.add(Results.newBuilder()
                    .setVersion(1)
                    .setFabric(scope.fabric())
                    .setRun(scope.run())
                    .setWindowEndNs(at(minute))
                    .setWindowNs(MINUTE_NS)
                    .setOverview(FabricWindow.newBuilder().setLinksTotal(1))
                    .addPorts(PortWindow.newBuilder()
                            .setDevice("ncp-0")
                            .setPort("eth-0")
                            .setInBps(bps.applyAsDouble(minute))
                            .setOutBps(bps.applyAsDouble(minute)))
                    .build());
        }
        writer.flush();
        store.rollUpAll();
        store.hosts(scope).replaceMap(List.of(new HostTable.Mapped("ncp-0|eth-0", "gpu-7", "")));
        store.jobs(scope).add(List.of(job));
    }

    private static long at(int minute) {
        return START_NS + minute * MINUTE_NS;
    }
}
