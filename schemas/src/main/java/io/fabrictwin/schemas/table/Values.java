package io.fabrictwin.schemas.table;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads a table's value column. Each method throws {@link BadInputException}. */
final class Values {
    private static final Set<String> MISSING = Set.of("", "-", "na", "n/a", "#n/a", "nan", "null", "none", "\\n");
    private static final Pattern ONE_MARK = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Pattern GROUPED =
            Pattern.compile("([1-9]\\d{0,2}([,. '\u2019\u00a0\u202f_])\\d{3}(?:\\2\\d{3}){0,6})((?!\\2)[.,]\\d{1,9})?");
    private static final Pattern DECIMAL = Pattern.compile("\\+?\\d{1,30}(?:[.,]\\d{1,30})?([eE][-+]?\\d{1,2})?");

    private Values() {}

    static boolean isMissing(String text) {
        return text.length() <= 4 && MISSING.contains(text.toLowerCase(Locale.ROOT));
    }

    static String text(Metric metric, String text) {
        if (metric == Metric.ROLE) {
            Role role = Role.byLabel(text.toLowerCase(Locale.ROOT));
            if (role == null) {
                throw new BadInputException("the role " + Text.quote(text) + " is neither leaf nor fabric");
            }
            return role.label();
        }
        if (metric == Metric.PEER && Endpoint.parse(text) == null) {
            throw new BadInputException("the peer " + Text.quote(text) + " is not of the form device|link");
        }
        return text;
    }

    /** An unsigned number. */
    static long number(Metric metric, String text) {
        if (metric.type() == Metric.Type.FLAG) {
            return flag(metric, text);
        }
        // Up to 19 digits cannot overflow 64 unsigned bits.
        if (text.length() > 19) {
            return spelt(metric, text);
        }
        long number = 0;
        for (int i = 0; i < text.length(); i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return spelt(metric, text);
            }
            number = 10 * number + digit;
        }
        return number;
    }

    private static long flag(Metric metric, String text) {
        String word = text.toLowerCase(Locale.ROOT);
        if (metric == Metric.UP && (word.equals("up") || word.equals("down"))) {
            return word.equals("up") ? 1 : 0;
        }
        return switch (word) {
            case "1", "true", "yes" -> 1;
            case "0", "false", "no" -> 0;
            default -> {
                if (!word.matches("[01]([.,]0+)?(e\\+?0+)?")) {
                    throw bad(metric, text, "is neither 1 nor 0");
                }
                yield word.charAt(0) - '0';
            }
        };
    }

    private static long spelt(Metric metric, String text) {
        boolean counter = metric.type() == Metric.Type.COUNTER;
        // A counter has no fraction, so its 1,234 is whole. Its 1.000 may still be one, or a thousand.
        if (ONE_MARK.matcher(text).matches() && (!counter || text.endsWith("000") || text.contains("."))) {
            throw bad(metric, text, "may hold a decimal mark or a thousands mark; write numbers without either");
        }
        var grouped = GROUPED.matcher(text);
        String plain = grouped.matches()
                ? grouped.group(1).replace(grouped.group(2), "") + text.substring(grouped.end(1))
                : text;
        var decimal = DECIMAL.matcher(plain);
        if (!decimal.matches()) {
            throw bad(metric, text, "is not a number from 0 up");
        }
        BigDecimal number = new BigDecimal(plain.replace(',', '.'));
        if (counter && decimal.group(1) != null && number.scale() < 0) {
            throw bad(metric, text, "has lost digits, as in a spreadsheet; export the column as text");
        }
        if (counter && number.stripTrailingZeros().scale() > 0) {
            throw bad(metric, text, "is not a whole number");
        }
        BigInteger whole = number.setScale(0, RoundingMode.HALF_UP).toBigInteger();
        if (whole.bitLength() > Long.SIZE) {
            throw bad(metric, text, "does not fit in 64 bits");
        }
        return whole.longValue();
    }

    private static BadInputException bad(Metric metric, String text, String problem) {
        return new BadInputException(metric.label() + " " + Text.quote(text) + " " + problem);
    }
}
