package io.fabrictwin.schemas.catalogue;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** The values of {@link Metric.Type#DECIMAL}: signed whole numbers of ten-thousandths. */
public final class FixedPoint {
    public static final int DIGITS = 4;

    /** The least light that an optic measures, 0.1 microwatts. No light at all is given as this. */
    public static final double DARK_DBM = -40;

    private static final BigDecimal LARGEST = BigDecimal.valueOf(1_000_000);

    private FixedPoint() {}

    /** Rounds it. Throws a {@link NumberFormatException} beyond a million either way, which no sensor reads. */
    public static long of(BigDecimal value) {
        if (value.abs().compareTo(LARGEST) > 0) {
            throw new NumberFormatException("is not between -1000000 and 1000000");
        }
        return value.setScale(DIGITS, RoundingMode.HALF_UP).unscaledValue().longValue();
    }

    public static long of(double value) {
        return Math.round(value * 1e4);
    }

    public static double toDouble(long number) {
        return (double) number / 1e4;
    }

    public static String format(long number) {
        return BigDecimal.valueOf(number, DIGITS).stripTrailingZeros().toPlainString();
    }

    /** Whether it is how a program prints the logarithm of no light. */
    public static boolean isMinusInfinity(String text) {
        return text.equalsIgnoreCase("-inf") || text.equalsIgnoreCase("-infinity");
    }
}
