package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.app.output.Format;
import io.fabrictwin.app.output.Table;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.TelemetryQuality.Tier;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.wire.results.VoqWindow;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The p99 of each whole run, and the depth and credit rate of its VOQs, on each tier. */
final class LatencyCard implements Card {
    private static final double MOST_ERROR = 0.10;
    private static final double MOST_WIDTH = 2;
    private static final double LEAST_COVERAGE = 0.85;

    /** The twin's histograms round a bound up to the edge of a bucket. */
    private static final double ROUNDING = 1.1;

    private final Map<Tier, List<Scored>> tiers = new EnumMap<>(Tier.class);

    private record Scored(
            String name,
            Family family,
            Guess p99,
            double ceilingNs,
            boolean congested,
            double portError,
            double depthError,
            double creditError,
            double md1Error,
            double watermarksError) {

        boolean passesCeiling() {
            return p99.high() > ROUNDING * ceilingNs;
        }
    }

    void score(Family family, Trial trial, Tier tier, TruthCache cache) throws IOException {
        Answers answers = cache.answers(trial);
        Replayed twin = Replayed.of(cache.recording(trial, tier));
        tiers.computeIfAbsent(tier, unused -> new ArrayList<>())
                .add(new Scored(
                        trial.name(),
                        family,
                        Guess.of((double) answers.p99Ns(), twin.p99Ns()),
                        ceilingNs(trial.scenario(), answers, tier),
                        answers.congested(),
                        twin.portError(answers),
                        twin.voqError(answers, VoqWindow::getDepthBytes, Answers.Queue::peakBytes),
                        twin.voqError(answers, VoqWindow::getCreditBps, Answers.Queue::creditBps),
                        Math.abs(answers.md1Ns() / answers.p99Ns() - 1),
                        Math.abs(answers.summedWatermarksNs() / answers.p99Ns() - 1)));
    }

    @Override
    public List<Verdict> verdicts() {
        List<Verdict> verdicts = new ArrayList<>();
        tiers.forEach((tier, runs) -> {
            String name = "p99 on " + tier.label() + ": ";
            if (tier == Tier.WATERMARKS) {
                double error = Figures.of(runs, run -> run.p99().error()).median();
                double width = Figures.of(runs, run -> run.p99().width()).median();
                verdicts.add(new Verdict(error <= MOST_ERROR, name + "median error at most 10%", Card.percent(error)));
                verdicts.add(new Verdict(width <= MOST_WIDTH, name + "median high/low at most 2", Card.ratio(width)));
            }
            double coverage = Figures.of(runs, run -> run.p99().covered()).mean();
            long beyond = runs.stream().filter(Scored::passesCeiling).count();
            verdicts.add(
                    new Verdict(coverage >= LEAST_COVERAGE, name + "coverage at least 85%", Card.percent(coverage)));
            verdicts.add(new Verdict(beyond == 0, name + "no band beyond physics", beyond + " of " + runs.size()));
        });
        return verdicts;
    }

    @Override
    public void print(PrintWriter out, boolean eachRun) {
        tiers.forEach((tier, runs) -> {
            out.println("\nLatency, on the tier " + tier.label());
            Table table = new Table(
                    "FAMILY",
                    "RUNS",
                    "P99 ERROR",
                    "90TH",
                    "COVERAGE",
                    "HIGH/LOW",
                    "PORT P99",
                    "VOQ DEPTH",
                    "CREDIT RATE",
                    "M/D/1",
                    "SUMMED WATERMARKS");
            Card.groups(runs, Scored::family).forEach((name, group) -> addRow(table, name, group));
            addRow(
                    table,
                    "all congested",
                    runs.stream().filter(Scored::congested).toList());
            table.print(out);
            if (eachRun) {
                out.println();
                eachRun(runs).print(out);
            }
        });
    }

    private static void addRow(Table table, String name, List<Scored> runs) {
        Figures errors = Figures.of(runs, run -> run.p99().error());
        table.row(
                name,
                runs.size(),
                Card.percent(errors.median()),
                Card.percent(errors.quantile(0.9)),
                Card.percent(Figures.of(runs, run -> run.p99().covered()).mean()),
                Card.ratio(Figures.of(runs, run -> run.p99().width()).median()),
                Card.percent(Figures.of(runs, Scored::portError).median()),
                Card.percent(Figures.of(runs, Scored::depthError).median()),
                Card.percent(Figures.of(runs, Scored::creditError).median()),
                Card.percent(Figures.of(runs, Scored::md1Error).median()),
                Card.percent(Figures.of(runs, Scored::watermarksError).median()));
    }

    private static Table eachRun(List<Scored> runs) {
        Table table = new Table("RUN", "TRUE P99", "VALUE/TRUTH", "LOW/TRUTH", "HIGH/TRUTH", "HIGH/CEILING", "");
        for (Scored run : runs) {
            Guess p99 = run.p99();
            table.row(
                    run.name(),
                    Format.duration(p99.truth()),
                    Card.ratio(p99.value() / p99.truth()),
                    Card.ratio(p99.low() / p99.truth()),
                    Card.ratio(p99.high() / p99.truth()),
                    Card.ratio(p99.high() / run.ceilingNs()),
                    (p99.covered() == 0 ? "missed " : "") + (run.passesCeiling() ? "beyond physics" : ""));
        }
        return table;
    }

    /**
     * The longest that a packet could take: every port that may be sending to its own has filled up to the pause
     * threshold, and all that drains at the slowest rate in the fabric. Without VOQ counters, any port may be sending.
     */
    private static double ceilingNs(Scenario scenario, Answers answers, Tier tier) {
        Topology topology = scenario.topology();
        int senders = tier.reports(Kind.VOQ, Metric.OUT_BYTES)
                ? answers.mostVoqsAtAPort() * topology.portCount(0)
                : topology.ports();
        double linksLeft = topology.upEndsOf(0).length;
        double accepted = 1;
        for (Fault fault : scenario.faults()) {
            switch (fault.type()) {
                case DEVICE_DOWN -> linksLeft -= Sketch.LINKS_PER_PAIR;
                case LINK_DOWN -> linksLeft--;
                case SLOW_RECEIVER -> accepted = Math.min(accepted, fault.rate());
                default ->
                    throw new IllegalArgumentException(
                            "no trial has a " + fault.type().label());
            }
        }
        double drainBps = Math.min(
                accepted * topology.portSpeedBps(0), linksLeft * topology.linkSpeedBps(0) / topology.portCount(0));
        double heldBytes = scenario.hardware().pauseThresholdBytes()
                + 2.0 * scenario.hardware().packetBytes();
        return 2.0 * topology.stages() * answers.idleNs() + senders * heldBytes * 8e9 / drainBps;
    }
}
