package io.fabrictwin.app.console;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.operations.parts.Axis;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Scope;
import io.javalin.http.Context;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a request asks, checked. A value that makes no sense is a {@link BadInputException} that names it. */
final class Parameters {

    private static final int MAX_TEXT_CHARS = 256;
    private static final Pattern SPAN = Pattern.compile("(\\d{1,6})-(\\d{1,6})");

    private final Context request;
    private final long nowNs = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());

    Parameters(Context request) {
        this.request = request;
    }

    boolean has(String name) {
        return request.queryParam(name) != null;
    }

    String text(String name, String fallback) {
        String value = Objects.requireNonNullElse(request.queryParam(name), fallback);
        if (value.length() > MAX_TEXT_CHARS) {
            throw new BadInputException(name + " is longer than " + MAX_TEXT_CHARS + " characters");
        }
        return value;
    }

    List<String> texts(String name) {
        return request.queryParams(name);
    }

    long timeNs(String name, long fallbackNs) {
        String text = text(name, "");
        try {
            return has(name) ? ChronoUnit.NANOS.between(Instant.EPOCH, OffsetDateTime.parse(text)) : fallbackNs;
        } catch (DateTimeException | ArithmeticException e) {
            throw new BadInputException(
                    name + ": " + Text.quote(text) + " is not a time such as 2026-03-01T02:14:00Z", e);
        }
    }

    Scope scope() {
        return new Scope(text("fabric", Scope.DEFAULT_FABRIC), text("run", Scope.LIVE));
    }

    long nowNs() {
        return nowNs;
    }

    /** The moment asked about, by default now. */
    long atNs() {
        return timeNs("at", nowNs);
    }

    /** By default it ends now. */
    TimeRange range(Duration usual, Duration longest) {
        return range(nowNs, usual.toNanos(), longest.toNanos());
    }

    TimeRange range(long usualEndNs, long usualNs, long longestNs) {
        long toNs = timeNs("to", usualEndNs);
        long fromNs = timeNs("from", toNs - usualNs);
        if (fromNs > toNs || (double) toNs - fromNs > longestNs) {
            throw new BadInputException(
                    "from must be before to, by at most " + longestNs / 1_000_000_000L + " seconds");
        }
        return new TimeRange(fromNs, toNs);
    }

    String name() {
        String name = text("name", "");
        if (name.isEmpty()) {
            throw new BadInputException("name is missing");
        }
        return name;
    }

    Endpoint end() {
        Endpoint end = Endpoint.parse(name());
        if (end == null) {
            throw new BadInputException("name: " + Text.quote(name()) + " is not of the form device|name");
        }
        return end;
    }

    /** What follows the ingress device in the name. */
    VoqName voq() {
        VoqName voq = VoqName.parse(end().name());
        if (voq == null) {
            throw new BadInputException(
                    "name: " + Text.quote(name()) + " is not of the form ingress device|egress device|port|class");
        }
        return voq;
    }

    Axis.Span span(String name) {
        Matcher span = SPAN.matcher(text(name, "0-999999"));
        if (!span.matches()) {
            throw new BadInputException(name + " is not a span of positions, such as 0-31");
        }
        return new Axis.Span(Integer.parseInt(span.group(1)), Integer.parseInt(span.group(2)));
    }

    JsonBody body(String... keys) {
        return JsonBody.of(request, keys);
    }
}
