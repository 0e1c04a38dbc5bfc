package io.fabrictwin.schemas.input;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.Normalizer;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses numbers with units, for flags and YAML alike. Each method throws {@link BadInputException}. */
public final class Quantities {
    private static final Pattern TERM =
            Pattern.compile("(\\d(?:[\\d.,'\u2019 ]{0,40}\\d)?(?:e[-+]?\\d{1,2})?) ?([a-z/]*) ?");
    private static final Map<String, Long> NANOSECONDS = Map.of(
            "ns",
            1L,
            "us",
            1_000L,
            "ms",
            1_000_000L,
            "s",
            1_000_000_000L,
            "m",
            60_000_000_000L,
            "min",
            60_000_000_000L,
            "h",
            3_600_000_000_000L,
            "d",
            86_400_000_000_000L);
    private static final Map<String, Long> PREFIXES = Map.of(
            "",
            1L,
            "k",
            1_000L,
            "m",
            1_000_000L,
            "g",
            1_000_000_000L,
            "t",
            1_000_000_000_000L,
            "ki",
            1L << 10,
            "mi",
            1L << 20,
            "gi",
            1L << 30,
            "ti",
            1L << 40);

    private Quantities() {}

    /** Such as {@code 100ms}, {@code 1.5s} or {@code 1h30m}. Only zero may go without a unit. */
    public static Duration duration(String text) {
        if (text.strip().equals("0")) {
            return Duration.ZERO;
        }
        return Duration.ofNanos(sum(text, NANOSECONDS, "", "a duration, such as 500ms, 10s, 5m, 1h or 7d"));
    }

    /** Such as {@code 4096}, {@code 24MB} or {@code 1GiB}. */
    public static long bytes(String text) {
        return sum(text, PREFIXES, "b", "a size, such as 4096, 24MB or 1GiB");
    }

    /** Such as {@code 400G}, {@code 100Gbps} or {@code 400GbE}. */
    public static long bitsPerSecond(String text) {
        return sum(text, PREFIXES, "bps|b/s|bit/s|bit|be|b|e", "a speed, such as 400G");
    }

    private static long sum(String text, Map<String, Long> units, String optionalSuffix, String expected) {
        String rest = Normalizer.normalize(text, Normalizer.Form.NFKC)
                .strip()
                .toLowerCase(Locale.ROOT)
                .replace("_", "");
        Matcher term = TERM.matcher(rest);
        BigDecimal total = BigDecimal.ZERO;
        int at = 0;
        do {
            Long unit = term.region(at, rest.length()).lookingAt()
                    ? units.get(term.group(2).replaceFirst("(" + optionalSuffix + ")$", ""))
                    : null;
            // Only a duration is a sum of terms.
            if (unit == null || (at > 0 && !optionalSuffix.isEmpty())) {
                throw new BadInputException(Text.quote(text) + " is not " + expected);
            }
            total = total.add(Decimals.parse(term.group(1)).multiply(BigDecimal.valueOf(unit)));
            at = term.end();
        } while (at < rest.length());
        if (total.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
            throw new BadInputException(Text.quote(text) + " is too large");
        }
        return total.setScale(0, RoundingMode.HALF_UP).longValueExact();
    }
}
