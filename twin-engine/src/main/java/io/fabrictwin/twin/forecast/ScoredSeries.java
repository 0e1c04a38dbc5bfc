package io.fabrictwin.twin.forecast;

import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.Forecast;
import io.fabrictwin.twin.time.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * One series' forecasts: issued, kept until their window comes, and then scored. A forecast's band comes from the errors
 * of the recent ones at its horizon, and is then widened by the band of the figure that it forecasts.
 */
final class ScoredSeries {
    private static final int KEPT_ERRORS = 39;
    private static final double COVERAGE = 0.9;

    private record Issued(Forecast forecast, double sameAsNow) {}

    private final String device;
    private final String metric;
    private final SeriesModel model = new SeriesModel();
    private final List<Issued> issued = new ArrayList<>();

    /** By horizon less one, newest first; NaN where there is none yet. */
    private final float[][] errors;

    ScoredSeries(String device, String metric, int horizons) {
        this.device = device;
        this.metric = metric;
        this.errors = new float[horizons][KEPT_ERRORS];
        Arrays.stream(errors).forEach(row -> Arrays.fill(row, Float.NaN));
    }

    /** Scores what was forecast for this window, then forecasts the next ones. A figure with no value does neither. */
    void close(Window window, Estimate now, Consumer<Forecast> out) {
        for (Issued due : issued) {
            if (now.hasValue() && due.forecast().getForWindowEndNs() == window.endNs()) {
                out.accept(score(due, now.getValue()));
            }
        }
        issued.removeIf(due -> due.forecast().getForWindowEndNs() <= window.endNs());
        model.observe(now.hasValue() ? now.getValue() : Double.NaN);
        for (int horizon = 1; now.hasValue() && horizon <= errors.length; horizon++) {
            Forecast forecast = Forecast.newBuilder()
                    .setDevice(device)
                    .setMetric(metric)
                    .setForWindowEndNs(window.endNs() + horizon * window.lengthNs())
                    .setHorizonWindows(horizon)
                    .setPredicted(withBand(model.predict(horizon), errors[horizon - 1], now))
                    .build();
            issued.add(new Issued(forecast, now.getValue()));
            out.accept(forecast);
        }
    }

    private Forecast score(Issued due, double actual) {
        double error = SeriesModel.error(due.forecast().getPredicted().getValue(), actual);
        float[] recent = errors[due.forecast().getHorizonWindows() - 1];
        System.arraycopy(recent, 0, recent, 1, KEPT_ERRORS - 1);
        recent[0] = (float) error;
        return due.forecast().toBuilder()
                .setActual(actual)
                .setError(error)
                .setSameAsNowError(SeriesModel.error(due.sameAsNow(), actual))
                .build();
    }

    /** Conformal: of n past errors, the one of rank 0.9 (n + 1). Under nine errors there is no such rank, and no bound. */
    private static Estimate withBand(double value, float[] recent, Estimate now) {
        float[] sorted = recent.clone();
        Arrays.sort(sorted);
        int known = 0;
        while (known < sorted.length && !Float.isNaN(sorted[known])) {
            known++;
        }
        int rank = (int) Math.ceil(COVERAGE * (known + 1));
        if (rank > known || sorted[rank - 1] >= 2) {
            return Estimates.of(value, 0, Double.POSITIVE_INFINITY, Basis.PREDICTED);
        }
        double factor = (2.0 + sorted[rank - 1]) / (2.0 - sorted[rank - 1]);
        double below = now.getValue() > 0 ? now.getLow() / now.getValue() : 1;
        double above = now.getValue() > 0 ? now.getHigh() / now.getValue() : 1;
        return Estimates.of(
                value,
                value / factor * below,
                now.hasHigh() ? value * factor * above : Double.POSITIVE_INFINITY,
                Basis.PREDICTED);
    }
}
