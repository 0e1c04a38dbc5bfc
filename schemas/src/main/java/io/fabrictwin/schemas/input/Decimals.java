package io.fabrictwin.schemas.input;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a number as people and spreadsheets write it: with a decimal point or comma, with thousands marks, or with an
 * exponent. Tables, YAML and flags all read their numbers here. Each method throws {@link BadInputException}.
 */
public final class Decimals {
    private static final int MAX_CHARS = 64;
    private static final Pattern ONE_MARK = Pattern.compile("[-+]?[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Pattern GROUPED =
            Pattern.compile("([-+]?[1-9]\\d{0,2}([,. '\u2019])\\d{3}(?:\\2\\d{3})*)((?!\\2)[.,]\\d+)?");
    private static final Pattern PLAIN = Pattern.compile("[-+]?(\\d+[.,]?\\d*|[.,]\\d+)([eE][-+]?\\d{1,3})?");

    private Decimals() {}

    /** For a flag, a YAML value or a number with a unit, where {@code 1.234} has a decimal point. */
    public static BigDecimal parse(String text) {
        String plain = plain(text);
        return ONE_MARK.matcher(plain).matches() && plain.contains(".")
                ? new BigDecimal(plain)
                : parseCell(text, false);
    }

    /**
     * For a table's cell, which may have been saved in any locale. {@code 1.234} and {@code 1,234} are refused, since
     * either mark may part thousands.
     *
     * @param whole whether the number can have no fraction, so that {@code 1,234} is not in doubt
     */
    public static BigDecimal parseCell(String text, boolean whole) {
        String plain = plain(text);
        if (ONE_MARK.matcher(plain).matches() && (!whole || plain.endsWith("000") || plain.contains("."))) {
            throw new BadInputException(
                    Text.quote(text) + " may hold a decimal mark or a thousands mark; write numbers without either");
        }
        Matcher grouped = GROUPED.matcher(plain);
        if (grouped.matches()) {
            plain = grouped.group(1).replace(grouped.group(2), "") + plain.substring(grouped.end(1));
        }
        if (!PLAIN.matcher(plain).matches()) {
            throw notANumber(text);
        }
        return new BigDecimal(plain.replace(',', '.'));
    }

    /** Full-width digits and no-break spaces become plain ones. */
    private static String plain(String text) {
        if (text.length() > MAX_CHARS) {
            throw notANumber(text);
        }
        return Normalizer.normalize(text, Normalizer.Form.NFKC).strip().replace("_", "");
    }

    private static BadInputException notANumber(String text) {
        return new BadInputException(Text.quote(text) + " is not a number; write it as 1234 or 0.5");
    }
}
