package io.fabrictwin.schemas.table;

import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.timeline.StampedFrames;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the times of one file, as RFC 3339, as Unix time in any unit, or as people and spreadsheets spell them. */
public final class Stamps {
    private static final Pattern UNIX = Pattern.compile("\\d{1,19}(?:[.,]\\d{1,18})?");
    private static final Pattern ROUNDED = Pattern.compile("\\d(?:[.,]\\d+)?[eE]\\+?\\d+");
    private static final Pattern DATE_TIME = Pattern.compile("(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
            + "(?<a>\\d{1,4}|[a-z]{3,9})(?<mark>[-/. ]) ?(?<b>\\d{1,2}|[a-z]{3,9})[-/., ] ?(?<c>\\d{1,4})"
            + "(?:t|,? +|_)(?<h>\\d{1,2}):(?<m>\\d\\d)(?::(?<s>\\d\\d)(?:[.,](?<f>\\d{1,18}))?)?"
            + " ?(?<half>[ap]m)? ?(?<utc>z|utc|gmt)?(?<offset>[-+]\\d\\d(?::?\\d\\d)?)?(?: utc)?");

    /** Whether the day comes before the month, once a date has shown it. */
    private @Nullable Boolean dayFirst;

    private boolean sawNoZone;
    private boolean sawNoSeconds;
    private boolean started;

    /** Returns Unix nanoseconds, or throws {@link BadInputException}. */
    public long parse(String text) {
        try {
            long ns = UNIX.matcher(text).matches() ? unix(text) : spelt(text);
            if (ns < 0 || ns > StampedFrames.MAX_STAMP_NS) {
                throw new ArithmeticException();
            }
            started = true;
            return ns;
        } catch (ArithmeticException e) {
            throw new BadInputException("the time " + Text.quote(text) + " is not between 1970 and 2100", e);
        } catch (DateTimeException | NumberFormatException e) {
            throw notATime(text);
        }
    }

    boolean sawNoZone() {
        return sawNoZone;
    }

    boolean sawNoSeconds() {
        return sawNoSeconds;
    }

    private long unix(String text) {
        BigDecimal number = new BigDecimal(text.replace(',', '.'));
        double size = number.doubleValue();
        if (!started && size > 36_526 && size < 73_051 && number.scale() > 3) {
            throw new BadInputException("the time " + Text.quote(text)
                    + " looks like a spreadsheet's day number; format the column as 2026-01-31T12:00:00Z");
        }
        int digits = size < 1e11 ? 9 : size < 1e14 ? 6 : size < 1e17 ? 3 : 0;
        return number.movePointRight(digits).toBigInteger().longValueExact();
    }

    private long spelt(String text) {
        Matcher time = DATE_TIME.matcher(text.toLowerCase(Locale.ROOT).replace('\u202f', ' '));
        if (!time.matches()) {
            throw notATime(text);
        }
        String a = time.group("a");
        String b = time.group("b");
        boolean yearFirst = a.length() == 4 && !isWord(a);
        boolean dayThenMonth = !yearFirst && isDayFirst(text, a, b, time.group("mark"));
        int year = Integer.parseInt(yearFirst ? a : time.group("c"));
        int hour = Integer.parseInt(time.group("h"));
        if (time.group("half") != null) {
            hour = hour % 12 + (time.group("half").equals("pm") ? 12 : 0);
        }
        int second = time.group("s") == null ? 0 : Integer.parseInt(time.group("s"));
        LocalDateTime local = LocalDateTime.of(
                year < 100 ? 2000 + year : year,
                month(yearFirst || dayThenMonth ? b : a),
                Integer.parseInt(yearFirst ? time.group("c") : dayThenMonth ? a : b),
                hour,
                Integer.parseInt(time.group("m")),
                second == 60 ? 59 : second);
        String offset = time.group("offset");
        sawNoZone |= offset == null && time.group("utc") == null;
        sawNoSeconds |= time.group("s") == null;
        long seconds = local.toEpochSecond(offset == null ? ZoneOffset.UTC : ZoneOffset.of(offset));
        String fraction = time.group("f") == null ? "" : time.group("f");
        return Math.addExact(
                Math.multiplyExact(seconds, 1_000_000_000L), Long.parseLong((fraction + "000000000").substring(0, 9)));
    }

    private boolean isDayFirst(String text, String a, String b, String mark) {
        if (isWord(a) || isWord(b)) {
            return isWord(b);
        }
        int first = Integer.parseInt(a);
        int second = Integer.parseInt(b);
        if (dayFirst == null && (mark.equals(".") || first > 12 || second > 12)) {
            dayFirst = second <= 12;
        }
        if (dayFirst == null && first != second) {
            throw new BadInputException("the time " + Text.quote(text)
                    + " may have its day or its month first; write it as 2026-01-31T12:00:00Z");
        }
        return dayFirst == null || dayFirst;
    }

    private static int month(String text) {
        for (Month month : Month.values()) {
            if (isWord(text) && month.name().toLowerCase(Locale.ROOT).startsWith(text)) {
                return month.getValue();
            }
        }
        return Integer.parseInt(text);
    }

    private static boolean isWord(String text) {
        return text.charAt(0) > '9';
    }

    private static BadInputException notATime(String text) {
        return new BadInputException(
                ROUNDED.matcher(text).matches()
                        ? "the time " + Text.quote(text) + " was rounded by a spreadsheet; export the column as text"
                        : Text.quote(text) + " is not a time; write it as 2026-01-31T12:00:00Z, or as a Unix time");
    }
}
