package io.fabrictwin.formats.table;

import io.fabrictwin.formats.csv.CsvHeader;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.FixedPoint;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Decimals;
import io.fabrictwin.schemas.input.Quantities;
import io.fabrictwin.schemas.input.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Set;

/** Reads a table's value column. Each method throws {@link BadInputException}, worded to follow the metric's name. */
final class Values {
    private static final Set<String> MISSING = Set.of("", "-", "na", "n/a", "#n/a", "nan", "null", "none", "\\n");

    private Values() {}

    static boolean isMissing(String text) {
        return text.length() <= 4 && MISSING.contains(text.toLowerCase(Locale.ROOT));
    }

    static String text(Metric metric, String text) {
        if (metric == Metric.ROLE) {
            Role role = Role.byLabel(CsvHeader.key(text));
            if (role == null) {
                throw bad(text, "is neither leaf nor fabric");
            }
            return role.label();
        }
        if ((metric == Metric.PEER || metric == Metric.PEER_ID) && Endpoint.parse(text) == null) {
            throw bad(text, "is not of the form device|link");
        }
        return text;
    }

    /** As a frame holds it. */
    static long number(Metric metric, String text) {
        if (metric.type() == Metric.Type.FLAG) {
            return flag(metric, text);
        }
        if (metric.type() == Metric.Type.DECIMAL) {
            return decimal(text);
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

    /** No such reading is in the thousands, so a mark is a decimal one. */
    private static long decimal(String text) {
        if (FixedPoint.isMinusInfinity(text)) {
            return FixedPoint.of(FixedPoint.DARK_DBM);
        }
        String plain = text.replace('\u2212', '-');
        try {
            return FixedPoint.of(Decimals.parse(plain.matches("[^.,]*,[^.,]*") ? plain.replace(',', '.') : plain));
        } catch (NumberFormatException e) {
            throw bad(text, String.valueOf(e.getMessage()));
        }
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
                    throw bad(text, "is neither 1 nor 0");
                }
                yield word.charAt(0) - '0';
            }
        };
    }

    private static long spelt(Metric metric, String text) {
        if (metric == Metric.SPEED_BPS && Character.isLetter(text.charAt(text.length() - 1))) {
            return Quantities.bitsPerSecond(text);
        }
        boolean counter = metric.type() == Metric.Type.COUNTER;
        BigDecimal number = Decimals.parseCell(text, counter);
        if (number.signum() < 0) {
            throw bad(text, "is not a number from 0 up");
        }
        if (counter && number.scale() < 0) {
            throw bad(text, "has lost digits, as in a spreadsheet; export the column as text");
        }
        if (counter && number.stripTrailingZeros().scale() > 0) {
            throw bad(text, "is not a whole number");
        }
        BigInteger whole = number.setScale(0, RoundingMode.HALF_UP).toBigInteger();
        if (whole.bitLength() > Long.SIZE) {
            throw bad(text, "does not fit in 64 bits");
        }
        return whole.longValue();
    }

    private static BadInputException bad(String text, String problem) {
        return new BadInputException(Text.quote(text) + " " + problem);
    }
}
