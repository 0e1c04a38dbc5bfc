package io.fabrictwin.app.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.javalin.http.Context;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a request asks, checked. A value that makes no sense is a {@link BadInputException} that names it. */
final class Parameters {
    private static final int MAX_BODY_BYTES = 64 << 10;
    private static final int MAX_TEXT_CHARS = 256;
    private static final Pattern SPAN = Pattern.compile("(\\d{1,6})-(\\d{1,6})");
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Context request;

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

    long timeNs(String name, long fallbackNs) {
        String text = text(name, "");
        try {
            return has(name) ? ChronoUnit.NANOS.between(Instant.EPOCH, OffsetDateTime.parse(text)) : fallbackNs;
        } catch (DateTimeException | ArithmeticException e) {
            throw new BadInputException(
                    name + ": " + Text.quote(text) + " is not a time such as 2026-03-01T02:14:00Z", e);
        }
    }

    LinkMatrix.Span span(String name) {
        Matcher span = SPAN.matcher(text(name, "0-999999"));
        if (!span.matches()) {
            throw new BadInputException(name + " is not a span of positions, such as 0-31");
        }
        return new LinkMatrix.Span(Integer.parseInt(span.group(1)), Integer.parseInt(span.group(2)));
    }

    /** The list of one or more names that the JSON body holds under its only key. */
    List<String> bodyNames(String key, int limit) {
        if (!String.valueOf(request.contentType()).startsWith("application/json")) {
            throw new Refusal(415, "the body must be application/json");
        }
        JsonNode body;
        try {
            byte[] bytes = request.bodyInputStream().readNBytes(MAX_BODY_BYTES + 1);
            if (bytes.length > MAX_BODY_BYTES) {
                throw new Refusal(413, "the body is larger than " + (MAX_BODY_BYTES >> 10) + " KiB");
            }
            body = JSON.readTree(bytes);
        } catch (IOException e) {
            throw new BadInputException("the body is not valid JSON", e);
        }
        JsonNode list = body.path(key);
        if (body.size() != 1 || !list.isArray() || list.isEmpty() || list.size() > limit) {
            throw new BadInputException("the body must be {\"" + key + "\": [...]}, with 1 to " + limit + " names");
        }
        List<String> names = new ArrayList<>();
        list.forEach(name -> names.add(name.asText()));
        return names;
    }
}
