package io.fabrictwin.operations.output;

import io.fabrictwin.schemas.wire.results.Estimate;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.DoubleFunction;

/** Figures as people read them: three significant digits, with a unit. What is not a number is "unknown". */
public final class Format {
    private static final String UNKNOWN = "unknown";
    private static final DateTimeFormatter RFC_3339 = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Format() {}

    public static String time(Instant instant) {
        return RFC_3339.format(instant);
    }

    public static String time(long unixNs) {
        return time(Instant.ofEpochSecond(0, unixNs));
    }

    public static String duration(double ns) {
        if (ns >= 2 * 86_400e9) {
            return scaled(ns / 86_400e9, "d");
        }
        if (ns >= 120e9) {
            return ns >= 7_200e9 ? scaled(ns / 3_600e9, "h") : scaled(ns / 60e9, "min");
        }
        return scaled(ns, "ns", "us", "ms", "s");
    }

    public static String bitRate(double bps) {
        return scaled(bps, "b/s", "kb/s", "Mb/s", "Gb/s", "Tb/s", "Pb/s");
    }

    public static String bytes(double bytes) {
        return scaled(bytes, "B", "kB", "MB", "GB", "TB", "PB");
    }

    /** A share, where 1 is 100%. */
    public static String percent(double share) {
        return Double.isFinite(share) ? number(100 * share) + "%" : UNKNOWN;
    }

    public static String number(double value) {
        return Double.isFinite(value)
                ? BigDecimal.valueOf(value)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString()
                : UNKNOWN;
    }

    /** Such as {@code 1 link} or {@code 1,280 links}, for a noun whose plural ends in s. */
    public static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    /** Such as {@code 41 us (33 us to 56 us, inferred)}. */
    public static String estimate(Estimate estimate, DoubleFunction<String> unit) {
        if (!estimate.hasValue() && !estimate.hasHigh() && estimate.getLow() == 0) {
            return UNKNOWN;
        }
        String basis = Json.label(estimate.getBasis());
        String low = unit.apply(estimate.getLow());
        String band = estimate.hasHigh() ? low + " to " + unit.apply(estimate.getHigh()) : low + " or more";
        if (!estimate.hasValue() || band.equals(unit.apply(estimate.getValue()) + " or more")) {
            return band + " (" + basis + ")";
        }
        String value = unit.apply(estimate.getValue());
        return value + " (" + (band.equals(value + " to " + value) ? "" : band + ", ") + basis + ")";
    }

    private static String scaled(double value, String... units) {
        if (!Double.isFinite(value)) {
            return UNKNOWN;
        }
        int unit = 0;
        double scaled = value;
        while (Math.abs(scaled) >= 999.5 && unit < units.length - 1) {
            scaled /= 1000;
            unit++;
        }
        return number(scaled) + " " + units[unit];
    }
}
