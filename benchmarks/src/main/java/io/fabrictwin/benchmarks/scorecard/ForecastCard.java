package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.emulator.scenario.TelemetryQuality;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.wire.results.Forecast;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The errors that the twin itself stores for its forecasts of the next window, and for "same as now". */
final class ForecastCard implements Card {
    private final Map<String, List<Forecast>> metrics = new TreeMap<>();
    private int runs;

    void score(Trial trial, TruthCache cache) throws IOException {
        runs++;
        for (Forecast forecast : Replayed.of(cache.recording(trial, TelemetryQuality.Tier.WATERMARKS))
                .scoredForecasts()) {
            if (forecast.getDevice().isEmpty() && forecast.getHorizonWindows() == 1) {
                metrics.computeIfAbsent(forecast.getMetric(), unused -> new ArrayList<>())
                        .add(forecast);
            }
        }
    }

    @Override
    public List<Verdict> verdicts() {
        if (runs > 0 && metrics.isEmpty()) {
            return List.of(new Verdict(false, "forecast beats 'same as now'", "no forecast"));
        }
        List<Verdict> verdicts = new ArrayList<>();
        metrics.forEach((metric, forecasts) -> {
            double error = Figures.of(forecasts, Forecast::getError).mean();
            double sameAsNow =
                    Figures.of(forecasts, Forecast::getSameAsNowError).mean();
            verdicts.add(new Verdict(
                    error < sameAsNow,
                    "forecast of " + metric + " beats 'same as now'",
                    Card.percent(error) + " against " + Card.percent(sameAsNow)));
        });
        return verdicts;
    }

    @Override
    public void print(PrintWriter out, boolean eachRun) {
        if (runs == 0) {
            return;
        }
        out.println("\nForecast of the next window, on " + Format.count(runs, "periodic job"));
        Table table = new Table("METRIC", "FORECASTS", "MEAN ERROR", "SAME AS NOW", "COVERAGE");
        metrics.forEach((metric, forecasts) -> table.row(
                metric,
                forecasts.size(),
                Card.percent(Figures.of(forecasts, Forecast::getError).mean()),
                Card.percent(Figures.of(forecasts, Forecast::getSameAsNowError).mean()),
                Card.percent(Figures.of(
                                forecasts,
                                row -> Guess.of(row.getActual(), row.getPredicted())
                                        .covered())
                        .mean())));
        table.print(out);
    }
}
