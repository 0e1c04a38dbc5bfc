package io.fabrictwin.collectors.gnmi.profile;

import io.fabrictwin.schemas.catalogue.FixedPoint;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the many spellings of a number exactly. Each method throws a {@link NumberFormatException} that says why not.
 */
final class Numbers {
    private static final Pattern DECIMAL = Pattern.compile("[-+]?\\d{1,40}(\\.\\d{0,40})?([eE][-+]?\\d{1,2})?");
    private static final Pattern BASE64_FLOAT = Pattern.compile("[A-Za-z0-9+/]{6}==");
    private static final Pattern NAMED_SPEED =
            Pattern.compile("(?:speed_)?(?:hg_)?(\\d{1,6})(?:[p.](\\d{1,3}))?([mgt])b?(?:_\\d+lanes?)?");
    private static final BigDecimal EXACT_IN_A_DOUBLE = BigDecimal.valueOf(1L << 53);
    private static final int DIGITS_THAT_ALWAYS_FIT = 18;

    private Numbers() {}

    static long flag(String text) {
        return switch (MetricRule.mapKey(text)) {
            case "1", "true", "up", "yes" -> 1;
            case "0", "false", "down", "no" -> 0;
            default -> throw new NumberFormatException("is neither true nor false");
        };
    }

    /** The number in a speed's name, such as {@code 400G} or {@code SPEED_1P6TB_8LANE}. Other text is returned as it is. */
    static String namedSpeed(String text) {
        Matcher speed = NAMED_SPEED.matcher(MetricRule.mapKey(text));
        if (!speed.matches()) {
            return text;
        }
        return speed.group(1) + "." + Objects.requireNonNullElse(speed.group(2), "") + "e"
                + (6 + 3 * "mgt".indexOf(speed.group(3)));
    }

    /** A counter must be whole and exact. A level is rounded. */
    static long unsigned(String text, @Nullable BigDecimal scale, boolean isCounter) {
        long small = scale == null ? small(text) : -1;
        if (small >= 0) {
            return small;
        }
        BigDecimal number = decimal(text.strip(), isCounter);
        BigDecimal scaled = scale == null ? number : number.multiply(scale);
        BigInteger whole = scaled.setScale(0, RoundingMode.HALF_UP).toBigInteger();
        if (scaled.signum() < 0 || whole.bitLength() > Long.SIZE) {
            throw new NumberFormatException("is not between 0 and 2^64-1");
        }
        if (isCounter && scaled.stripTrailingZeros().scale() > 0) {
            throw new NumberFormatException("is not a whole number");
        }
        return whole.longValue();
    }

    static long fixedPoint(String text, @Nullable BigDecimal scale) {
        if (FixedPoint.isMinusInfinity(text)) {
            return FixedPoint.of(FixedPoint.DARK_DBM);
        }
        BigDecimal number = decimal(text.strip(), false);
        return FixedPoint.of(scale == null ? number : number.multiply(scale));
    }

    private static BigDecimal decimal(String text, boolean isCounter) {
        if (!isCounter && BASE64_FLOAT.matcher(text).matches()) {
            return decimal(
                    Float.toString(
                            ByteBuffer.wrap(Base64.getDecoder().decode(text)).getFloat()),
                    false);
        }
        Matcher parts = DECIMAL.matcher(text);
        if (!parts.matches()) {
            throw new NumberFormatException("is not a finite number");
        }
        BigDecimal number = new BigDecimal(text);
        if (isCounter && parts.group(2) != null && number.compareTo(EXACT_IN_A_DOUBLE) >= 0) {
            throw new NumberFormatException("has been rounded as a floating-point number");
        }
        return number;
    }

    /** Plain digits, or -1. */
    private static long small(String text) {
        if (text.isEmpty() || text.length() > DIGITS_THAT_ALWAYS_FIT) {
            return -1;
        }
        long number = 0;
        for (int i = 0; i < text.length(); i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            number = 10 * number + digit;
        }
        return number;
    }
}
