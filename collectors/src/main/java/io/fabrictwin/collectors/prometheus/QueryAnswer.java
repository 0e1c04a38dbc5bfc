package io.fabrictwin.collectors.prometheus;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.formats.prometheus.SeriesSink;
import io.fabrictwin.formats.prometheus.TextExposition;
import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads what Prometheus' query API answers, a vector or a matrix, one series at a time. */
final class QueryAnswer {
    private static final ObjectMapper JSON = new ObjectMapper();

    private QueryAnswer() {}

    static boolean recognises(String head) {
        return head.stripLeading().startsWith("{") && head.contains("\"resultType\"");
    }

    /** Throws {@link BadInputException} for what is no such answer, or tells of an error. */
    static void read(InputStream in, SeriesSink sink) throws IOException {
        try (JsonParser json = JSON.createParser(in)) {
            boolean found = false;
            while (json.nextToken() != null) {
                String field = String.valueOf(json.currentName());
                if (json.currentToken() == JsonToken.START_ARRAY && field.equals("result")) {
                    found = true;
                    while (json.nextToken() == JsonToken.START_OBJECT) {
                        series(JSON.readTree(json), sink);
                    }
                } else if (json.currentToken() == JsonToken.VALUE_STRING && field.equals("error")) {
                    throw new BadInputException("tells of the error " + Text.quote(json.getText()));
                }
            }
            if (!found) {
                throw new BadInputException("is no answer of Prometheus' query API");
            }
        } catch (JsonProcessingException | CharConversionException e) {
            throw new BadInputException("is cut short, or is no answer of Prometheus' query API", e);
        }
    }

    private static void series(JsonNode series, SeriesSink sink) {
        Map<String, String> labels = new HashMap<>();
        series.path("metric")
                .properties()
                .forEach(label -> labels.put(label.getKey(), label.getValue().asText()));
        String name = labels.get("__name__");
        if (name == null) {
            sink.bad("a series has no name; query the plain series, with no function around them");
            return;
        }
        if (!sink.wants(name)) {
            return;
        }
        for (JsonNode point : series.has("value") ? List.of(series.get("value")) : series.path("values")) {
            double seconds = point.path(0).asDouble(-1);
            try {
                double value = TextExposition.number(point.path(1).asText());
                if (seconds >= 0 && seconds <= StampedFrames.MAX_STAMP_NS / 1e9) {
                    sink.accept(name, labels, value, Math.round(seconds * 1000) * 1_000_000);
                } else {
                    sink.bad("a sample of " + Text.quote(name) + " has no time");
                }
            } catch (NumberFormatException e) {
                sink.bad("a sample of " + Text.quote(name) + " has no number");
            }
        }
    }
}
