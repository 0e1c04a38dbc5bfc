package io.fabrictwin.benchmarks.cells;

import io.fabrictwin.emulator.cells.Batch;
import io.fabrictwin.emulator.cells.Detail;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.emulator.truth.Prediction;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Runs scenarios that are written out as YAML, over several seeds, in the credit mode. */
final class SeededRuns {
    private SeededRuns() {}

    /** For each scenario, the mean of a figure over the seeds from 1 on; NaN where a run is refused. */
    static double[] means(List<String> scenarios, int seeds, ToDoubleFunction<Prediction.Timed> figure) {
        List<Prediction> predictions = run(scenarios, seeds);
        return IntStream.range(0, scenarios.size())
                .mapToDouble(index -> predictions.subList(index * seeds, (index + 1) * seeds).stream()
                        .mapToDouble(prediction ->
                                prediction instanceof Prediction.Timed timed ? figure.applyAsDouble(timed) : Double.NaN)
                        .average()
                        .orElseThrow())
                .toArray();
    }

    /** For each job of one scenario, the time of its first step's collective, as the mean over the seeds. */
    static double[] collectiveNs(String scenario, int seeds) {
        List<Prediction.Timed> runs = run(List.of(scenario), seeds).stream()
                .map(Prediction.Timed.class::cast)
                .toList();
        return IntStream.range(0, runs.get(0).jobs().size())
                .mapToDouble(job -> runs.stream()
                        .mapToDouble(
                                run -> run.jobs().get(job).collectives().get(0).ns())
                        .average()
                        .orElseThrow())
                .toArray();
    }

    private static List<Prediction> run(List<String> scenarios, int seeds) {
        return Batch.of(
                        scenarios.stream()
                                .flatMap(yaml -> IntStream.rangeClosed(1, seeds)
                                        .mapToObj(
                                                seed -> ScenarioFile.parse("scenario", "seed: " + seed + "\n" + yaml)))
                                .toList(),
                        Detail.CREDIT)
                .run(done -> {});
    }

    /** Such as {@code +8%}. */
    static String difference(double value, double base) {
        return Double.isNaN(value)
                ? "refused"
                : String.format(Locale.ROOT, "%+d%%", Math.round(100 * (value / base - 1)));
    }
}
