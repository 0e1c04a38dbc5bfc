package io.fabrictwin.app.console;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import io.fabrictwin.schemas.input.Text;
import io.javalin.http.Context;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A request's JSON object, checked. A value that makes no sense is a {@link BadInputException} that names it. */
final class JsonBody {
    private static final int MAX_BYTES = 64 << 10;
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private final JsonNode body;

    private JsonBody(JsonNode body) {
        this.body = body;
    }

    /** Refuses any other key. */
    static JsonBody of(Context request, String... keys) {
        if (!String.valueOf(request.contentType()).startsWith("application/json")) {
            throw new Refusal(415, "the body must be application/json");
        }
        JsonNode body;
        try {
            byte[] bytes = request.bodyInputStream().readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new Refusal(413, "the body is larger than " + (MAX_BYTES >> 10) + " KiB");
            }
            body = JSON.readTree(bytes);
        } catch (IOException e) {
            throw new BadInputException("the body is not valid JSON", e);
        }
        if (!body.isObject()) {
            throw new BadInputException("the body must be a JSON object, with keys from " + String.join(", ", keys));
        }
        body.fieldNames().forEachRemaining(key -> {
            if (!List.of(keys).contains(key)) {
                throw new BadInputException(
                        "the body has the unknown key " + Text.quote(key) + Nearest.hint(key, List.of(keys), 1));
            }
        });
        return new JsonBody(body);
    }

    boolean has(String key) {
        return body.hasNonNull(key);
    }

    double number(String key, double fallback) {
        if (has(key) && !body.get(key).isNumber()) {
            throw new BadInputException(key + ": a number is needed");
        }
        return body.path(key).asDouble(fallback);
    }

    String text(String key, String fallback) {
        return Objects.requireNonNullElse(value(key, text -> text), fallback);
    }

    /** Returns null where the key is absent or null. */
    <T> @Nullable T value(String key, Function<String, T> parser) {
        if (!body.hasNonNull(key)) {
            return null;
        }
        String text = text(key, body.get(key));
        try {
            return parser.apply(text);
        } catch (BadInputException e) {
            throw new BadInputException(key + ": " + e.getMessage(), e);
        }
    }

    @Nullable
    Instant time(String key) {
        return value(key, text -> {
            try {
                return OffsetDateTime.parse(text).toInstant();
            } catch (DateTimeException e) {
                throw new BadInputException(Text.quote(text) + " is not a time such as 2026-03-01T02:14:00Z", e);
            }
        });
    }

    List<String> texts(String key) {
        return texts(key, body.path(key));
    }

    List<List<String>> listsOfTexts(String key) {
        return items(key, body.path(key)).stream().map(list -> texts(key, list)).toList();
    }

    private static List<String> texts(String key, JsonNode list) {
        return items(key, list).stream().map(item -> text(key, item)).toList();
    }

    private static List<JsonNode> items(String key, JsonNode list) {
        if (!list.isArray()) {
            throw new BadInputException(key + ": a list is needed");
        }
        return list.valueStream().toList();
    }

    private static String text(String key, JsonNode value) {
        if (!value.isTextual()) {
            throw new BadInputException(key + ": a string is needed");
        }
        return value.asText();
    }
}
