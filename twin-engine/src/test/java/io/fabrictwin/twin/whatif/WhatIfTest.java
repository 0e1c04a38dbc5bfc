package io.fabrictwin.twin.whatif;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.twin.load.RecordedLoad;
import io.fabrictwin.twin.queues.SteppedFabric;
import io.fabrictwin.twin.queues.Traffic;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class WhatIfTest {
    private static final List<Integer> PORTS = Traffic.ports(0, SteppedFabric.PORTS, 1);
    private static final Traffic RING = Traffic.ring(PORTS, 4, 2e7);
    private static final SteppedFabric HEALTHY = run(0, RING);
    private static final SteppedFabric ELEMENT_DOWN = run(2, RING);

    @Test
    void losingAnElementCostsWhatASecondRunWithoutItDoes() {
        Answer answer = ask(HEALTHY).answer(fail("ncf-0"));

        assertThat(answer.verdict()).isEqualTo(Verdict.DEGRADED);
        assertThat(answer.slowdown().getValue()).isCloseTo(slowdown(HEALTHY, ELEMENT_DOWN), withinPercentage(1.5));
        assertThat(ELEMENT_DOWN.latencyNs(0.99))
                .isBetween(
                        answer.latency().p99Ns().getLow(),
                        answer.latency().p99Ns().getHigh());
        assertThat(answer.baseline().iterationNs().getValue()).isCloseTo(9.1e6, withinPercentage(30));
        assertThat(answer.iterationSlowdown().getValue()).isBetween(1.02, 1.04);
    }

    @Test
    void anAllToAllsOwnQueuesAbsorbPartOfTheLoss() {
        Traffic job = Traffic.allToAll(PORTS, 5e5, 1, 0);
        SteppedFabric healthy = run(0, job);
        double truth = slowdown(healthy, run(4, job));
        Estimate slowdown = ask(healthy).answer(fail("ncf-0", "ncf-1")).slowdown();

        assertThat(truth).isLessThan(1.5).isBetween(slowdown.getLow(), slowdown.getHigh());
        assertThat(slowdown.getValue()).isCloseTo(truth, withinPercentage(7));
    }

    @Test
    void oneSpareLinkMayGoButNotOneMoreAndTwoOnDifferentElementsAddUp() {
        WhatIf whatIf = ask(HEALTHY);
        Answer one = whatIf.answer(fail("ncp-2|fab-0"));

        assertThat(one.verdict()).isEqualTo(Verdict.SAFE);
        assertThat(one.survivesOneMore()).isFalse();
        assertThat(one.worstLeaves()).extracting(Answer.Leaf::leaf).contains("ncp-2");
        assertThat(whatIf.answer(fail("ncp-2|fab-0", "ncp-3|fab-0")).verdict()).isEqualTo(Verdict.SAFE);
        assertThat(whatIf.answer(fail("ncp-2|fab-0", "ncp-3|fab-2")).verdict()).isEqualTo(Verdict.DEGRADED);
    }

    @Test
    void aThrottledRecordingSaysSoAndCountsWhatIsDown() {
        WhatIf whatIf = ask(ELEMENT_DOWN);
        Answer worse = whatIf.answer(fail("ncf-1"));
        Answer repaired =
                whatIf.answer(new Changes(List.of(), List.of(), List.of(Changes.EVERYTHING), 0, List.of(), 1));

        assertThat(worse.alreadyDown()).containsExactly("ncf-0");
        assertThat(worse.notes()).anyMatch(note -> note.contains("throttled"));
        assertThat(worse.slowdown().getValue()).isCloseTo(1.5, withinPercentage(2));
        assertThat(repaired.slowdown().getValue()).isCloseTo(slowdown(ELEMENT_DOWN, HEALTHY), withinPercentage(2));
        assertThat(repaired.latency().p99Ns().getValue()).isLessThan(10_000);
    }

    @Test
    void anotherElementOrFasterLinksMakeADrainSafeAndMoreBytesTakeLonger() {
        WhatIf whatIf = ask(HEALTHY);
        List<String> none = List.of();
        List<String> drain = List.of("ncf-0");

        assertThat(whatIf.answer(new Changes(none, drain, none, 1, List.of(), 1))
                        .verdict())
                .isEqualTo(Verdict.SAFE);
        assertThat(whatIf.answer(new Changes(none, drain, none, 0, List.of(Changes.LinkSpeed.parse("70G")), 1))
                        .verdict())
                .isEqualTo(Verdict.SAFE);
        assertThat(whatIf.answer(new Changes(none, none, none, 0, List.of(), 1.3))
                        .slowdown()
                        .getValue())
                .isCloseTo(1.3, withinPercentage(0.1));
    }

    @Test
    void jobsAreThePortsThatTalkAndOnlyThoseOnTheLeafAreCut() {
        Traffic first = Traffic.ring(Traffic.ports(0, 32, 4), 1, 2e7);
        Traffic second = Traffic.allToAll(List.of(1, 2, 5, 6, 9, 10), 2e6, 1, 0).computing(4000);
        WhatIf whatIf = ask(run(0, first, second));

        assertThat(whatIf.answer(fail("ncp-7")).jobs())
                .extracting(job -> job.ports().size() + " " + job.verdict())
                .containsExactly("8 PARTITIONED", "6 SAFE");
        assertThat(whatIf.answer(fail("ncp-7|eth-3")).verdict()).isEqualTo(Verdict.SAFE);
        assertThat(whatIf.answer(fail("ncf-0", "ncf-1", "ncf-2", "ncf-3")).verdict())
                .isEqualTo(Verdict.PARTITIONED);
    }

    @Test
    void aRingAndAnAllToAllOfOneLoadOnTheSameLeavesStayTwoJobs() {
        List<Integer> even = Traffic.ports(0, 32, 2);
        List<Integer> odd = Traffic.ports(1, 32, 2);
        SteppedFabric fabric = run(0, Traffic.ring(even, 2, 1.5e7), Traffic.allToAll(odd, 1e6, 1, 0));

        Answer answer = new WhatIf(read(fabric, fabric.telemetry((kind, metric) -> metric != Metric.PEAK_BYTES)))
                .answer(fail("ncf-0", "ncf-1"));

        assertThat(answer.jobs()).extracting(job -> job.ports().size()).containsExactly(16, 16);
        assertThat(answer.slowdown().getValue()).as("they meet only by chance").isBetween(1.03, 1.25);
        assertThat(answer.slowdown().getHigh()).as("but may always").isGreaterThan(1.6);
    }

    @Test
    void voqsThatMissASampleChangeNeitherTheJobsNorTheSlowdown() {
        SteppedFabric fabric = run(
                0, Traffic.ring(Traffic.ports(0, 32, 2), 2, 2e7), Traffic.allToAll(Traffic.ports(1, 32, 2), 1e6, 1, 0));
        List<Telemetry> whole = fabric.telemetry((kind, metric) -> true);
        Answer expected = new WhatIf(read(fabric, whole)).answer(fail("ncf-0", "ncf-1"));

        for (int seed = 0; seed < 5; seed++) {
            Random random = new Random(seed);
            List<Telemetry> gapped = whole.stream()
                    .map(record ->
                            record instanceof Frame frame && random.nextInt(8) == 0 ? withoutVoqs(frame) : record)
                    .toList();

            Answer answer = new WhatIf(read(fabric, gapped)).answer(fail("ncf-0", "ncf-1"));

            assertThat(answer.jobs()).extracting(job -> job.ports().size()).containsExactly(16, 16);
            assertThat(answer.slowdown().getValue())
                    .as("seed " + seed)
                    .isCloseTo(expected.slowdown().getValue(), withinPercentage(3));
        }
    }

    @Test
    void withoutVoqsAnIncastsSendersGoAtTheirReceiversPace() {
        SteppedFabric fabric = run(0, Traffic.incast(PORTS, 1, 1e6));

        Answer answer = new WhatIf(read(fabric, fabric.telemetry((kind, metric) -> kind != Kind.VOQ)))
                .answer(fail("ncf-0", "ncf-1"));

        assertThat(answer.jobs()).hasSize(1);
        assertThat(answer.verdict()).isEqualTo(Verdict.SAFE);
    }

    @Test
    void eachFailureGetsTheFiguresThatAskingAboutItAloneDoes() {
        SteppedFabric fabric = run(
                0,
                Traffic.ring(Traffic.ports(0, 32, 2), 2, 2e7),
                Traffic.allToAll(Traffic.ports(1, 32, 2), 5e5, 1, 0.5));
        Changes before = fail("ncf-3", "ncp-1|fab-0", "ncp-2|fab-2", "ncp-2|fab-3");

        for (boolean voqs : List.of(true, false)) {
            WhatIf whatIf = new WhatIf(read(
                    fabric,
                    fabric.telemetry((kind, metric) -> metric != Metric.PEAK_BYTES && (voqs || kind != Kind.VOQ))));
            List<Answer.Failure> failures = whatIf.each(before).failures();
            for (int rank = 0; rank < failures.size(); rank += 1 + rank / 3) {
                Answer.Failure failure = failures.get(rank);
                Answer alone = whatIf.answer(before.and(fail(failure.part())));
                assertThat(failure.verdict()).as(failure.part()).isEqualTo(alone.verdict());
                assertThat(failure.slowdown().getValue())
                        .as(failure.part())
                        .isCloseTo(alone.slowdown().getValue(), withinPercentage(1e-6));
                assertThat(failure.headroom())
                        .as(failure.part())
                        .isEqualTo(alone.worstLeaves().get(0).headroom());
            }
        }
    }

    @Test
    void aWindowWithNewsOfVoqsButNotOfPortsIsNotAnIdleOne() {
        List<Telemetry> records = new ArrayList<>(HEALTHY.telemetry((kind, metric) -> true));
        int samples = 0;
        for (int i = 0; i < records.size(); i++) {
            if (records.get(i) instanceof Frame frame && frame.device().equals("ncp-5") && ++samples % 5 == 0) {
                List<Readings> rest = frame.tables().stream()
                        .filter(table -> table.kind() != Kind.PORT)
                        .toList();
                records.set(i, new Frame(frame.collector(), frame.arrivalNs(), frame.device(), rest));
            }
        }
        Answer answer = new WhatIf(read(HEALTHY, records)).answer(fail("ncf-0"));

        assertThat(answer.jobs())
                .hasSameSizeAs(ask(HEALTHY).answer(fail("ncf-0")).jobs());
        assertThat(answer.baseline().iterationNs().getValue()).isCloseTo(9.1e6, withinPercentage(30));
        assertThat(answer.slowdown().getValue()).isCloseTo(slowdown(HEALTHY, ELEMENT_DOWN), withinPercentage(1.5));
    }

    @Test
    void thinIdleOrStaleDataIsNeverSafe() {
        Changes harmless = fail("ncp-2|fab-0");
        RecordedLoad linksOnly =
                read(HEALTHY, HEALTHY.telemetry((kind, metric) -> metric.type() != Metric.Type.COUNTER));
        RecordedLoad noSpeeds =
                read(HEALTHY, HEALTHY.telemetry((kind, metric) -> kind != Kind.LINK || metric != Metric.SPEED_BPS));
        List<Telemetry> silent = new ArrayList<>(HEALTHY.telemetry((kind, metric) -> true));
        silent.subList(30, silent.size())
                .removeIf(record ->
                        record instanceof Frame frame && frame.device().equals("ncp-5"));
        RecordedLoad whole = read(HEALTHY, HEALTHY.telemetry((kind, metric) -> true));

        for (RecordedLoad load : List.of(linksOnly, noSpeeds, read(HEALTHY, silent), whole.doubting("it is old"))) {
            Answer answer = new WhatIf(load).answer(harmless);
            assertThat(answer.verdict()).isEqualTo(Verdict.UNKNOWN);
            assertThat(answer.reason()).isEqualTo(answer.doubts().get(0));
        }
        assertThat(ask(run(0)).answer(harmless).verdict()).isEqualTo(Verdict.UNKNOWN);
    }

    @Test
    void portCountersAloneStillTellAHarmfulDrain() {
        BiPredicate<Kind, Metric> noVoqs = (kind, metric) -> kind != Kind.VOQ;
        Answer answer = new WhatIf(read(HEALTHY, HEALTHY.telemetry(noVoqs))).answer(fail("ncf-0"));

        assertThat(answer.slowdown().getValue()).isCloseTo(slowdown(HEALTHY, ELEMENT_DOWN), withinPercentage(2));
        assertThat(answer.latency().p99Ns().hasValue()).isFalse();
    }

    @Test
    void withNoPauseThresholdTheLatencyIsOnlyABandThatAllowsForALowOne() throws IOException {
        FabricSettings settings = new FabricSettings(Transport.SCHEDULED, SteppedFabric.BASE_NS, null, List.of());
        RecordedLoad load = RecordedLoad.read(source(HEALTHY.telemetry((kind, metric) -> true)), settings, done -> {});
        Answer answer = new WhatIf(load).answer(fail("ncf-0"));

        assertThat(answer.latency().p99Ns().hasValue()).isFalse();
        assertThat(answer.latency().p99Ns().getLow()).isLessThan(15_000);
        assertThat(answer.latency().p99Ns().getHigh()).isGreaterThan(ELEMENT_DOWN.latencyNs(0.99));
        assertThat(answer.notes()).anyMatch(note -> note.contains("hardware.pause-threshold-bytes"));
    }

    @Test
    void eachRanksElementsAboveCables() {
        List<Answer.Failure> failures = ask(HEALTHY).each(Changes.NONE).failures();

        assertThat(failures).hasSize(4 + 64);
        assertThat(failures.subList(0, 4))
                .allMatch(failure -> failure.peer().isEmpty() && failure.verdict() == Verdict.DEGRADED);
        assertThat(failures.subList(4, 68)).allMatch(failure -> failure.verdict() == Verdict.SAFE);
    }

    @Test
    void anUpgradeTakesTheFewestSafeWavesOrSaysWhatBlocksIt() {
        UpgradePlan halfBusy =
                ask(run(0, Traffic.ring(Traffic.ports(0, 32, 2), 2, 2e7))).planUpgrade(Changes.NONE);
        UpgradePlan full = ask(HEALTHY).planUpgrade(Changes.NONE);

        assertThat(halfBusy.verdict()).isEqualTo(Verdict.SAFE);
        assertThat(halfBusy.waves()).extracting(wave -> wave.elements().size()).containsExactly(2, 2);
        assertThat(full.verdict()).isEqualTo(Verdict.DEGRADED);
        assertThat(full.blocked()).hasSize(4);
    }

    @Test
    void theChipsOfOneBoxAreUpgradedTogether() {
        SteppedFabric fabric = run(0, Traffic.ring(Traffic.ports(0, 32, 2), 2, 2e7));
        List<Telemetry> records = fabric.telemetry((kind, metric) -> true).stream()
                .map(record -> record instanceof Frame frame
                        ? frame.with(frame.readings(Kind.LINK)
                                .withTexts(
                                        Metric.PEER,
                                        row -> frame.readings(Kind.LINK)
                                                .text(row, Metric.PEER)
                                                .replaceFirst("ncf-([012])", "sup/asic$1")))
                        : record)
                .toList();

        UpgradePlan plan = new WhatIf(read(fabric, records)).planUpgrade(Changes.NONE);

        assertThat(plan.blocked()).extracting(Answer.Failure::part).containsExactly("sup");
        assertThat(plan.waves()).extracting(UpgradePlan.Wave::elements).containsExactly(List.of("ncf-3"));
    }

    @Test
    void anUnknownPartIsRefusedWithTheNearestNames() {
        WhatIf whatIf = ask(HEALTHY);

        assertThatThrownBy(() -> whatIf.answer(fail("ncf1")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("'ncf-1'");
        List<Changes.LinkSpeed> ofPort = List.of(Changes.LinkSpeed.parse("ncp-2|eth-0=10G"));
        assertThatThrownBy(() -> whatIf.answer(new Changes(List.of(), List.of(), List.of(), 0, ofPort, 1)))
                .hasMessageContaining("is a port to a host");
        assertThatThrownBy(() -> whatIf.answer(fail("ncp-2|fab0"))).hasMessageContaining("'ncp-2|fab-0'");
    }

    private static Frame withoutVoqs(Frame frame) {
        return new Frame(
                frame.collector(),
                frame.arrivalNs(),
                frame.device(),
                frame.tables().stream()
                        .filter(table -> table.kind() != Kind.VOQ)
                        .toList());
    }

    private static Changes fail(String... parts) {
        return Changes.failing(List.of(parts));
    }

    private static SteppedFabric run(int linksDown, Traffic... jobs) {
        SteppedFabric fabric = new SteppedFabric(1, jobs);
        Arrays.fill(fabric.linksDown, linksDown);
        return fabric.run();
    }

    private static double slowdown(SteppedFabric before, SteppedFabric after) {
        return after.collectiveNsPerByte(0) / before.collectiveNsPerByte(0);
    }

    private static WhatIf ask(SteppedFabric fabric) {
        return new WhatIf(read(fabric, fabric.telemetry((kind, metric) -> true)));
    }

    private static RecordedLoad read(SteppedFabric fabric, List<Telemetry> records) {
        try {
            return RecordedLoad.read(source(records), fabric.settings(), done -> {});
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static TelemetrySource source(List<Telemetry> records) {
        Iterator<Telemetry> rest = records.iterator();
        return new TelemetrySource() {
            @Override
            public @Nullable Telemetry next() {
                return rest.hasNext() ? rest.next() : null;
            }

            @Override
            public void close() {}
        };
    }
}
