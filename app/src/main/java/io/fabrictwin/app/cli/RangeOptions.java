package io.fabrictwin.app.cli;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flags that pick a range of time. */
final class RangeOptions {
    @Option(
            names = "--last",
            paramLabel = "DURATION",
            description = "Such as 15m: the time before --to, before now, or before the end of a demo or import.")
    @Nullable
    Duration last;

    @Option(
            names = "--from",
            paramLabel = "TIME",
            converter = TimeConverter.class,
            description = "Such as 2026-01-05T02:14:00Z. A time with no zone is UTC.")
    @Nullable
    Instant from;

    @Option(names = "--to", paramLabel = "TIME", converter = TimeConverter.class, description = "Default: now.")
    @Nullable
    Instant to;

    boolean isGiven() {
        return last != null || from != null || to != null;
    }

    /** With no flag, all that the run holds. */
    TimeRange of(StoredRun run) {
        if (last != null && from != null) {
            throw new BadInputException("give either --last or --from, not both");
        }
        if (from != null && to != null && !from.isBefore(to)) {
            throw new BadInputException("--from must be before --to");
        }
        long toNs = to != null ? unixNs(to) : TimeRange.ALL.toNs();
        if (last == null) {
            return new TimeRange(from == null ? 0 : unixNs(from), toNs);
        }
        Windowed<?> end = to != null || run.scope().isLive() ? null : run.latestFabric(TimeRange.ALL);
        return new TimeRange((end != null ? end.endNs() : momentNs()) - TimeUnit.NANOSECONDS.convert(last), toNs);
    }

    /** The moment that the question is about: the range's end, or now. */
    long momentNs() {
        return momentNs(to);
    }

    static long momentNs(@Nullable Instant given) {
        Instant now = Instant.now();
        return unixNs(given != null && given.isBefore(now) ? given : now);
    }

    private static long unixNs(Instant time) {
        return Duration.between(Instant.EPOCH, time).toNanos();
    }

    /** Reads RFC 3339, also with a space for its T, and without its seconds, its time or its zone. */
    static final class TimeConverter implements ITypeConverter<Instant> {
        @Override
        public Instant convert(String text) {
            String time = text.strip().toUpperCase(Locale.ROOT).replaceFirst(" ", "T");
            time += time.contains("T") ? "" : "T00:00";
            time += time.matches(".*T.*[Z+-].*") ? "" : "Z";
            try {
                OffsetDateTime parsed = OffsetDateTime.parse(time);
                if (parsed.getYear() < 1970 || parsed.getYear() > 2099) {
                    throw new TypeConversionException(Text.quote(text) + " is not within the years 1970 to 2099");
                }
                return parsed.toInstant();
            } catch (DateTimeParseException e) {
                throw new TypeConversionException(Text.quote(text) + " is not a time such as 2026-01-05T02:14:00Z");
            }
        }
    }
}
