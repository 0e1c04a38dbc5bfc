package io.fabrictwin.formats.timeline;

import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.OFFSET_SECONDS;
import static java.time.temporal.ChronoField.YEAR;

import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the times of one file: RFC 3339, Unix time in any decimal unit, or a date as people and spreadsheets spell it.
 * Each method returns Unix nanoseconds, or throws {@link BadInputException}.
 */
public final class Timestamps {
    private static final Pattern UNIX = Pattern.compile("\\d{1,19}(?:[.,]\\d{1,18})?");
    private static final Pattern RFC_3339 = Pattern.compile("[\\d-]{10}T[\\d:]{8}(\\.\\d{1,9})?Z");
    private static final Pattern ROUNDED = Pattern.compile("\\d(?:[.,]\\d+)?[eE]\\+?\\d+");
    private static final Pattern DOTTED = Pattern.compile("\\d{1,2}\\.");
    private static final Pattern SECONDS = Pattern.compile("(:\\d\\d:)(\\d\\d)(?:[.,](\\d{1,9})\\d*)?");
    private static final Pattern ZONE_WORD =
            Pattern.compile("(?i)(?:(?:utc|gmt)?([-+]\\d\\d(?::?\\d\\d)?)(?: utc)?|utc|gmt)$");
    private static final int SECONDS_DIGITS = 10;
    private static final int MAX_CHARS = 80;

    private static final String MARK = "[-][/][.][,][ ]";
    private static final String MONTH = "[MMMM][MMM['t']][M]";
    private static final DateTimeFormatter YEAR_FIRST =
            withTime(builder().appendValue(YEAR, 4).appendPattern(MARK + MONTH + MARK + "d"));
    private static final DateTimeFormatter DAY_FIRST = yearLast("d" + MARK + MONTH);
    private static final DateTimeFormatter MONTH_FIRST = yearLast(MONTH + MARK + "d");

    private final ZoneId zone;

    /** The order of day and month, once a date has shown it. */
    private @Nullable DateTimeFormatter order;

    private boolean sawNoZone;
    private boolean sawNoSeconds;
    private boolean started;

    /** Times without a zone are in the given one. */
    public Timestamps(ZoneId zone) {
        this.zone = zone;
    }

    /** Of a local time that came twice, as when summer time ends, this is the first. */
    public long parse(String text) {
        return parse(text, false);
    }

    /** Of a local time that came twice, this is the second. */
    public long parseLatest(String text) {
        return parse(text, true);
    }

    public boolean sawNoZone() {
        return sawNoZone;
    }

    public boolean sawNoSeconds() {
        return sawNoSeconds;
    }

    private long parse(String text, boolean latest) {
        try {
            long ns = UNIX.matcher(text).matches() ? unix(text) : spelt(text, latest);
            if (ns < 0 || ns > StampedFrames.MAX_STAMP_NS) {
                throw new ArithmeticException();
            }
            started = true;
            return ns;
        } catch (ArithmeticException e) {
            throw new BadInputException("the time " + Text.quote(text) + " is not between 1970 and 2100", e);
        } catch (DateTimeException e) {
            throw notATime(text);
        }
    }

    /** Seconds have had ten digits since 2001, so each further digit is a tenth of the unit. */
    private long unix(String text) {
        BigDecimal number = new BigDecimal(text.replace(',', '.'));
        if (!started && number.doubleValue() > 36_526 && number.doubleValue() < 73_051 && number.scale() > 3) {
            throw new BadInputException("the time " + Text.quote(text)
                    + " looks like a spreadsheet's day number; format the column as 2026-01-31T12:00:00Z");
        }
        int extraDigits = Math.max(0, number.precision() - number.scale() - SECONDS_DIGITS);
        BigDecimal ns = number.movePointRight(9 - extraDigits);
        boolean hasNineDigitSeconds = extraDigits % 3 == 2 && ns.doubleValue() > StampedFrames.MAX_STAMP_NS;
        return (hasNineDigitSeconds ? ns.movePointLeft(1) : ns).toBigInteger().longValueExact();
    }

    private long spelt(String text, boolean latest) {
        if (RFC_3339.matcher(text).matches()) {
            return ChronoUnit.NANOS.between(Instant.EPOCH, Instant.parse(text));
        }
        if (text.length() > MAX_CHARS) {
            throw notATime(text);
        }
        Matcher seconds =
                SECONDS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC).replaceAll(" +", " "));
        boolean hasSeconds = seconds.find();
        // The formatter takes no leap second, no decimal comma, and nothing finer than a nanosecond.
        String plain = seconds.replaceFirst(found ->
                (found.group(2).equals("60") ? found.group(1) + "59" : "$1$2") + (found.group(3) == null ? "" : ".$3"));
        TemporalAccessor parsed =
                date(ZONE_WORD.matcher(plain).replaceFirst(word -> word.group(1) == null ? "Z" : "$1"));
        boolean hasZone = parsed.isSupported(OFFSET_SECONDS);
        sawNoZone |= !hasZone;
        sawNoSeconds |= !hasSeconds;
        ZonedDateTime time = LocalDateTime.from(parsed).atZone(hasZone ? ZoneOffset.from(parsed) : zone);
        return ChronoUnit.NANOS.between(Instant.EPOCH, latest ? time.withLaterOffsetAtOverlap() : time);
    }

    private TemporalAccessor date(String text) {
        TemporalAccessor parsed = attempt(order == null ? YEAR_FIRST : order, text);
        if (parsed != null) {
            return parsed;
        }
        if (order != null) {
            return YEAR_FIRST.parse(text);
        }
        TemporalAccessor dayFirst = attempt(DAY_FIRST, text);
        TemporalAccessor monthFirst = attempt(MONTH_FIRST, text);
        if (dayFirst == null) {
            TemporalAccessor only = MONTH_FIRST.parse(text);
            order = MONTH_FIRST;
            return only;
        }
        if (monthFirst == null || DOTTED.matcher(text).lookingAt()) {
            order = DAY_FIRST;
        } else if (dayFirst.get(DAY_OF_MONTH) != monthFirst.get(DAY_OF_MONTH)) {
            throw new BadInputException("the time " + Text.quote(text)
                    + " may have its day or its month first; write it as 2026-01-31T12:00:00Z");
        }
        return dayFirst;
    }

    private static @Nullable TemporalAccessor attempt(DateTimeFormatter format, String text) {
        try {
            TemporalAccessor parsed = format.parse(text);
            return parsed.isSupported(DAY_OF_MONTH) && parsed.isSupported(NANO_OF_SECOND) ? parsed : null;
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    private static DateTimeFormatterBuilder builder() {
        return new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern("[EEEE[,] ][EEE[,] ]");
    }

    private static DateTimeFormatter yearLast(String dayAndMonth) {
        return withTime(builder().appendPattern(dayAndMonth + MARK).appendValueReduced(YEAR, 2, 4, 2000));
    }

    private static DateTimeFormatter withTime(DateTimeFormatterBuilder date) {
        DateTimeFormatter minutes = new DateTimeFormatterBuilder()
                .appendPattern(":mm[:ss")
                .appendFraction(NANO_OF_SECOND, 0, 9, true)
                .toFormatter();
        return date.appendPattern("['T'][_][,][ ][h")
                .append(minutes)
                .appendPattern("[ ]a][H")
                .append(minutes)
                .appendPattern("][ ]")
                .optionalStart()
                .parseLenient()
                .appendOffset("+HH", "Z")
                .optionalEnd()
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    private static BadInputException notATime(String text) {
        return new BadInputException(
                ROUNDED.matcher(text).matches()
                        ? "the time " + Text.quote(text) + " was rounded by a spreadsheet; export the column as text"
                        : Text.quote(text) + " is not a time; write it as 2026-01-31T12:00:00Z, or as a Unix time");
    }
}
