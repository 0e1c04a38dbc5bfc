package io.fabrictwin.twin.bursts;

import java.util.Arrays;
import java.util.List;

/** The likeliest distribution of waits, and the two that should enclose the true one nine times in ten. */
public record WaitBand(WaitCurve value, WaitCurve low, WaitCurve high) {

    /** What a fluid model leaves out: credits come in steps, and schedulers are only nearly fair. */
    public static final double MODEL_ERROR = 1.06;

    /** With a high side that passes the limit only where the value does. */
    public WaitBand atMost(double limit) {
        return new WaitBand(
                value,
                low,
                WaitCurve.of(level -> Math.max(value.quantile(level), Math.min(limit, high.quantile(level)))));
    }

    /** Every wait to this power, but that the low side keeps its own. */
    public WaitBand raisedTo(double power) {
        return power == 1 ? this : new WaitBand(raised(value, power), low, raised(high, power));
    }

    private static WaitCurve raised(WaitCurve curve, double power) {
        return WaitCurve.of(level -> Math.max(curve.quantile(level), Math.pow(curve.quantile(level), power)));
    }

    /** The median and the outer percentiles of equally likely curves, level by level. */
    public static WaitBand across(List<WaitCurve> curves) {
        double[] value = new double[WaitCurve.KNOTS];
        double[] low = new double[WaitCurve.KNOTS];
        double[] high = new double[WaitCurve.KNOTS];
        double[] column = new double[curves.size()];

        for (int knot = 0; knot < WaitCurve.KNOTS; knot++) {
            for (int i = 0; i < column.length; i++) {
                column[i] = curves.get(i).at(knot);
            }
            Arrays.sort(column);
            // The body of the distribution errs differently at each port, and that evens out in any mix.
            int tail = column.length / (WaitCurve.level(knot) < 0.85 ? 8 : 20);
            value[knot] = (column[column.length / 2] + column[(column.length - 1) / 2]) / 2;
            low[knot] = column[tail] / MODEL_ERROR;
            high[knot] = column[column.length - 1 - tail] * MODEL_ERROR;
        }
        for (int knot = WaitCurve.KNOTS - 2; knot >= 0; knot--) {
            low[knot] = Math.min(low[knot], low[knot + 1]);
        }
        return new WaitBand(new WaitCurve(value), new WaitCurve(low), new WaitCurve(high));
    }
}
