package io.fabrictwin.app.whatif;

import io.fabrictwin.schemas.wire.results.Estimate;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;

/**
 * Estimates on one axis, each a mark within its band, as inline SVG: a page on a ticket must show with scripts off. The
 * recording's marks are hollow and the scenario's solid, so that colour is not needed.
 */
final class BandChart {
    private static final int WIDTH = 900;
    private static final int LEFT = 230;
    private static final int RIGHT = 640;
    private static final int ROW = 24;
    private static final int TOP = 22;
    private static final int LABEL_CHARS = 30;

    private record Row(String label, Estimate estimate, boolean baseline) {}

    private final DoubleFunction<String> unit;
    private final DoubleUnaryOperator scale;
    private final List<Row> rows = new ArrayList<>();
    private final DoubleSummaryStatistics extent = new DoubleSummaryStatistics();
    private double limit = Double.NaN;
    private String limitLabel = "";

    private BandChart(DoubleFunction<String> unit, DoubleUnaryOperator scale) {
        this.unit = unit;
        this.scale = scale;
    }

    static BandChart linear(DoubleFunction<String> unit, double limit, String limitLabel) {
        BandChart chart = new BandChart(unit, value -> value);
        chart.limit = limit;
        chart.limitLabel = limitLabel;
        chart.extent.accept(limit);
        return chart;
    }

    static BandChart logarithmic(DoubleFunction<String> unit) {
        return new BandChart(unit, value -> Math.log(Math.max(1, value)));
    }

    BandChart including(double value) {
        extent.accept(value);
        return this;
    }

    /** An estimate with no upper bound cannot be drawn, and is left to the tables. */
    BandChart add(String label, Estimate estimate, boolean baseline) {
        if (estimate.hasHigh() && Double.isFinite(estimate.getLow())) {
            rows.add(new Row(label, estimate, baseline));
            extent.accept(estimate.getLow());
            extent.accept(estimate.getHigh());
        }
        return this;
    }

    Html draw(String title) {
        if (rows.isEmpty()) {
            return Html.of("");
        }
        int bottom = TOP + ROW * rows.size();
        List<Html> shapes = new ArrayList<>();
        if (!Double.isNaN(limit)) {
            shapes.add(Html.of(
                    "<path class='limit' d='M%1$.1f 16V%2$d'/><text x='%1$.1f' y='12' text-anchor='middle'>%3$s</text>",
                    x(limit), bottom, limitLabel));
        }
        for (int i = 0; i < rows.size(); i++) {
            shapes.add(draw(rows.get(i), TOP + ROW * i + ROW / 2));
        }
        shapes.add(Html.of(
                "<path class='axis' d='M%1$d %3$dH%2$d'/><text x='%1$d' y='%4$d'>%5$s</text><text x='%2$d' y='%4$d' text-anchor='end'>%6$s</text>",
                LEFT, RIGHT, bottom, bottom + 16, unit.apply(extent.getMin()), unit.apply(extent.getMax())));
        return Html.of(
                "<h2>%1$s</h2><svg role='img' aria-label='%1$s' viewBox='0 0 %2$d %3$d'>%4$s</svg>",
                title, WIDTH, bottom + 22, Html.join(shapes));
    }

    private Html draw(Row row, int y) {
        Estimate estimate = row.estimate();
        String low = unit.apply(estimate.getLow());
        String high = unit.apply(estimate.getHigh());
        String band = low + " to " + high;
        String figure = !estimate.hasValue()
                ? band
                : unit.apply(estimate.getValue()) + (low.equals(high) ? "" : " (" + band + ")");
        return Html.of(
                "<g class='%s'><text x='%d' y='%d' text-anchor='end'>%s</text><path class='band' d='M%.1f %dH%.1f'/>%s<text x='%d' y='%d'>%s</text></g>",
                row.baseline() ? "baseline" : "scenario",
                LEFT - 14,
                y + 4,
                row.label().length() > LABEL_CHARS ? row.label().substring(0, LABEL_CHARS) + "..." : row.label(),
                x(estimate.getLow()),
                y,
                x(estimate.getHigh()),
                estimate.hasValue()
                        ? Html.of("<circle cx='%.1f' cy='%d' r='5'/>", x(estimate.getValue()), y)
                        : Html.of(""),
                RIGHT + 16,
                y + 4,
                figure);
    }

    private double x(double value) {
        double least = scale.applyAsDouble(extent.getMin());
        double span = scale.applyAsDouble(extent.getMax()) - least;
        return LEFT + (RIGHT - LEFT) * (span > 0 ? (scale.applyAsDouble(value) - least) / span : 0.5);
    }
}
