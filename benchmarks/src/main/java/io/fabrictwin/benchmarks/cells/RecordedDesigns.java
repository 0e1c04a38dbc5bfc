package io.fabrictwin.benchmarks.cells;

import io.fabrictwin.app.whatif.DesignComparison;
import io.fabrictwin.app.whatif.DesignSimulation;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.scenario.Nccl;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.twin.load.RecordedLoad;
import io.fabrictwin.twin.whatif.Changes;
import io.fabrictwin.twin.whatif.WhatIf;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Holds {@code what-if --compare} against the truth. The live engine records some jobs, the twin reads them from the counters,
 * and the cell engine also runs the jobs themselves on each design, as NCCL would.
 */
final class RecordedDesigns {
    private static final String RECORDING = "duration: 3s\ntelemetry: {period: 100ms, synchronised: false, tier: %s}\n";
    private static final String RING = "workload: all-reduce, size: 12MB, compute: 5100us";
    private static final String ALL_TO_ALL = "workload: all-to-all, size: 12MB, compute: 3700us";
    private static final int HASH_SEEDS = 8;

    /** {@code failed} are elements, and {@code iterations} those of the true runs. */
    private record Case(String label, String tier, int iterations, List<String> failed, List<String> jobs) {}

    private static final List<Case> CASES = List.of(
            new Case("ring", "voq-bytes", 1, List.of(), List.of(RING)),
            new Case("ring, rail placement", "voq-bytes", 1, List.of(), List.of(RING + ", placement: rail")),
            new Case("ring, 1 of 4 elements fails", "voq-bytes", 1, List.of("ncf-0"), List.of(RING)),
            new Case("ring, no VOQ counters", "counters", 1, List.of(), List.of(RING)),
            new Case("all-to-all", "voq-bytes", 1, List.of(), List.of(ALL_TO_ALL)),
            new Case("all-to-all, no VOQ counters", "counters", 1, List.of(), List.of(ALL_TO_ALL)),
            new Case("all-to-all, 2 hot experts", "voq-bytes", 1, List.of(), List.of(ALL_TO_ALL + ", hot-experts: 2")),
            new Case(
                    "ring beside an all-to-all, 2 elements fail",
                    "voq-bytes",
                    6,
                    List.of("ncf-0", "ncf-1"),
                    List.of(RING + ", ranks: 16", ALL_TO_ALL)));

    private RecordedDesigns() {}

    /** Each cell has the predicted slowdown and the true one, with a star where that is outside the band. */
    static Table table(String only) {
        Table table = new Table(Stream.concat(
                        Stream.of("RECORDED JOBS"),
                        Arrays.stream(Transport.values()).map(Transport::name))
                .toArray(String[]::new));
        for (Case one :
                CASES.stream().filter(each -> each.label().contains(only)).toList()) {
            List<DesignComparison.Design> predicted = predict(one);
            String faults = one.failed().stream()
                    .map(part -> "{kind: device-down, part: " + part + "}")
                    .collect(Collectors.joining(", ", "faults: [", "]\n"));
            String jobs = jobs(one, ", nccl: on, iterations: " + one.iterations());
            double[] beforeNs = SeededRuns.collectiveNs(jobs, 1);
            Stream<String> cells = predicted.stream().map(design -> {
                double[] afterNs = SeededRuns.collectiveNs(
                        jobs + faults + "transport: " + design.transport(),
                        design.transport().startsWith("ecmp")
                                ? HASH_SEEDS / one.jobs().size()
                                : 1);
                double truth = IntStream.range(0, afterNs.length)
                        .mapToDouble(job -> afterNs[job] / beforeNs[job])
                        .max()
                        .orElseThrow();
                Estimate slowdown = design.slowdown();
                return String.format(
                        Locale.ROOT,
                        "%.2f / %.2f%s",
                        slowdown.getValue(),
                        truth,
                        truth < slowdown.getLow() || truth > slowdown.getHigh() ? "*" : "");
            });
            table.row(Stream.concat(Stream.of(one.label()), cells).toArray());
        }
        return table;
    }

    private static List<DesignComparison.Design> predict(Case one) {
        try (VirtualRun run =
                new VirtualRun(ScenarioFile.parse("recording", RECORDING.formatted(one.tier()) + jobs(one, "")))) {
            List<UnaryOperator<Scenario>> designs = Arrays.stream(Transport.values())
                    .<UnaryOperator<Scenario>>map(transport -> today -> today.withTransport(transport))
                    .toList();
            WhatIf whatIf = new WhatIf(RecordedLoad.read(run, run.settings(), done -> {}));
            return new DesignSimulation(whatIf, Changes.failing(one.failed()), designs, Nccl.DEFAULT, null)
                    .compare(done -> {})
                    .designs();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String jobs(Case one, String more) {
        return one.jobs().stream()
                .map(job -> "{" + job + more + "}")
                .collect(Collectors.joining(", ", "jobs: [", "]\n"));
    }
}
