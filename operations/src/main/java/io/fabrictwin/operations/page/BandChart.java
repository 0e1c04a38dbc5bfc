package io.fabrictwin.operations.page;

import io.fabrictwin.schemas.wire.results.Estimate;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Estimates on one axis, each a mark within its band. A baseline's mark is hollow and the others are solid, so that colour
 * is not needed. Not thread-safe.
 */
public final class BandChart {
    private static final int LEFT = 230;
    private static final int RIGHT = 640;
    private static final int ROW = 24;
    private static final int TOP = 22;
    private static final int LABEL_CHARS = 30;

    /** In the coordinates of the template's picture. The limit is null where there is none. */
    record Drawing(
            String name,
            List<Mark> marks,
            TimeChart.@Nullable Tick limit,
            long axis,
            long height,
            String least,
            String most) {}

    /** The value is null where only the band is known. */
    record Mark(
            String label,
            boolean baseline,
            long y,
            long low,
            long high,
            @Nullable Long value,
            String figure) {}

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

    public static BandChart linear(DoubleFunction<String> unit, double limit, String limitLabel) {
        BandChart chart = new BandChart(unit, value -> value);
        chart.limit = limit;
        chart.limitLabel = limitLabel;
        return chart.including(limit);
    }

    public static BandChart logarithmic(DoubleFunction<String> unit) {
        return new BandChart(unit, value -> Math.log(Math.max(1, value)));
    }

    public BandChart including(double value) {
        extent.accept(value);
        return this;
    }

    /** An estimate with no upper bound cannot be drawn, and is left to the tables. */
    public BandChart add(String label, Estimate estimate, boolean baseline) {
        if (estimate.hasHigh() && Double.isFinite(estimate.getLow())) {
            rows.add(new Row(label, estimate, baseline));
            including(estimate.getLow()).including(estimate.getHigh());
        }
        return this;
    }

    Optional<Drawing> draw(String name) {
        long axis = TOP + (long) ROW * rows.size();
        return rows.isEmpty()
                ? Optional.empty()
                : Optional.of(new Drawing(
                        name,
                        IntStream.range(0, rows.size())
                                .mapToObj(i -> mark(rows.get(i), TOP + ROW * i + ROW / 2))
                                .toList(),
                        Double.isNaN(limit) ? null : new TimeChart.Tick(x(limit), limitLabel),
                        axis,
                        axis + TOP,
                        unit.apply(extent.getMin()),
                        unit.apply(extent.getMax())));
    }

    private Mark mark(Row row, int y) {
        Estimate estimate = row.estimate();
        String low = unit.apply(estimate.getLow());
        String high = unit.apply(estimate.getHigh());
        String band = low + " to " + high;
        return new Mark(
                StringUtils.abbreviate(row.label(), LABEL_CHARS),
                row.baseline(),
                y,
                x(estimate.getLow()),
                x(estimate.getHigh()),
                estimate.hasValue() ? x(estimate.getValue()) : null,
                estimate.hasValue()
                        ? unit.apply(estimate.getValue()) + (low.equals(high) ? "" : " (" + band + ")")
                        : band);
    }

    private long x(double value) {
        double least = scale.applyAsDouble(extent.getMin());
        double span = scale.applyAsDouble(extent.getMax()) - least;
        return Math.round(LEFT + (RIGHT - LEFT) * (span > 0 ? (scale.applyAsDouble(value) - least) / span : 0.5));
    }
}
