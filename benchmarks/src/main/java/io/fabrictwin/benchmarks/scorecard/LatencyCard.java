package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.TelemetryQuality.Tier;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.wire.results.VoqWindow;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The p99 of each whole run, and the depth and credit rate of its VOQs, through each vendor's dialect and on each tier. */
final class LatencyCard implements Card {
    static final List<Dialect> DIALECTS = List.of(Dialect.FBOSS, Dialect.SONIC, Dialect.EOS);

    /** The twin's histograms round a bound up to the edge of a bucket. */
    private static final double ROUNDING = 1.1;

    private final Map<Source, List<Scored>> sources = new LinkedHashMap<>();

    /** How the telemetry reaches the twin, and the targets there. One with no limit on its error gives mostly bands. */
    private record Source(String label, double mostError, double leastCoverage, double mostWidth) {
        static Source of(Tier tier) {
            double none = Double.POSITIVE_INFINITY;
            return tier == Tier.WATERMARKS
                    ? new Source("the tier watermarks", 0.1, 0.85, 2)
                    : new Source("the tier " + tier.label(), none, 0.85, none);
        }

        static Source of(Dialect dialect) {
            return switch (dialect) {
                case FBOSS -> new Source("fboss", 0.12, 0.8, 2.5);
                case SONIC -> new Source("sonic", 0.15, 0.8, 3);
                default -> new Source("eos", 0.25, 0.8, 5);
            };
        }
    }

    private record Scored(
            String name,
            Family family,
            Guess p99,
            double coveredShare,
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
        add(
                Source.of(tier),
                family,
                trial,
                answers,
                Replayed.of(cache.recording(trial, tier)),
                ceilingNs(trial.scenario(), answers, tier),
                Answers.Queue::peakBytes);
    }

    /** A depth is held against the peak over the time that a box's watermark covers. */
    void score(Family family, Trial trial, Dialect dialect, TruthCache cache) throws IOException {
        add(
                Source.of(dialect),
                family,
                trial,
                cache.answers(trial),
                cache.replayed(trial, dialect),
                Double.NaN,
                Answers.Queue::spanPeakBytes);
    }

    private void add(
            Source source,
            Family family,
            Trial trial,
            Answers answers,
            Replayed twin,
            double ceilingNs,
            ToDoubleFunction<Answers.Queue> peakBytes) {
        sources.computeIfAbsent(source, unused -> new ArrayList<>())
                .add(new Scored(
                        trial.name(),
                        family,
                        Guess.of((double) answers.p99Ns(), twin.p99Ns()),
                        twin.coveredShare(),
                        ceilingNs,
                        answers.congested(),
                        twin.portError(answers),
                        twin.voqError(answers, VoqWindow::getDepthBytes, peakBytes),
                        twin.voqError(answers, VoqWindow::getCreditBps, Answers.Queue::burstBps),
                        Math.abs(answers.md1Ns() / answers.p99Ns() - 1),
                        Math.abs(answers.summedWatermarksNs() / answers.p99Ns() - 1)));
    }

    @Override
    public List<Verdict> verdicts() {
        List<Verdict> verdicts = new ArrayList<>();
        sources.forEach((source, runs) -> {
            String name = "p99 on " + source.label() + ": ";
            if (Double.isFinite(source.mostError())) {
                double error = Figures.of(runs, run -> run.p99().error()).median();
                double width = Figures.of(runs, run -> run.p99().width()).median();
                verdicts.add(new Verdict(
                        error <= source.mostError(),
                        name + "median error at most " + Card.percent(source.mostError()),
                        Card.percent(error)));
                verdicts.add(new Verdict(
                        width <= source.mostWidth(),
                        name + "median high/low at most " + Card.ratio(source.mostWidth()),
                        Card.ratio(width)));
            }
            double coverage = Figures.of(runs, run -> run.p99().covered()).mean();
            verdicts.add(new Verdict(
                    coverage >= source.leastCoverage(),
                    name + "coverage at least " + Card.percent(source.leastCoverage()),
                    Card.percent(coverage)));
            if (runs.get(0).ceilingNs() > 0) {
                long beyond = runs.stream().filter(Scored::passesCeiling).count();
                verdicts.add(new Verdict(beyond == 0, name + "no band beyond physics", beyond + " of " + runs.size()));
            }
        });
        return verdicts;
    }

    @Override
    public void print(PrintWriter out, boolean eachRun) {
        sources.forEach((source, runs) -> {
            out.println("\nLatency, on " + source.label());
            Table table = new Table(
                    "FAMILY",
                    "RUNS",
                    "P99 ERROR",
                    "90TH",
                    "COVERAGE",
                    "HIGH/LOW",
                    "TRAFFIC",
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
                Card.percent(Figures.of(runs, Scored::coveredShare).median()),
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
