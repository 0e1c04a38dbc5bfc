package io.fabrictwin.collectors.importers;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import io.fabrictwin.collectors.gnmi.profile.GnmiPaths;
import io.fabrictwin.formats.timeline.Timestamps;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.TypedValue;
import io.fabrictwin.gnmi.wire.Update;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads one JSON object of gnmic (event, json or protojson) or of Telegraf. Its keys tell which it is. */
final class JsonMessages {
    static final int MAX_DEPTH = 64;

    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .maxNumberLength(100)
                            .build())
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    /** SONiC's targets name its databases, not the box. */
    private static final Pattern DATABASE = Pattern.compile("([A-Z_]+_DB|OTHERS|EVENTS|SHOW)(/.*)?");

    /** A clock that was never set reads about 1970, or 2000. A time in between was written in a unit over a second. */
    private static final long UNSET_CLOCK_NS = 1_000_000_000_000_000L;

    private static final long YEAR_2000_NS = 946_684_800_000_000_000L;

    private final Timestamps stamps;

    JsonMessages(Timestamps stamps) {
        this.stamps = stamps;
    }

    /** Adds the object's messages. One that only marks a sync has none. */
    void read(String text, List<Message> into) throws BadMessage {
        JsonNode json = parse(text);
        // A batch of Telegraf, or the answer to a Get.
        JsonNode batch = json.has("metrics") ? json.path("metrics") : json.path("notification");
        BadMessage first = null;
        for (JsonNode one : batch.isArray() ? batch : List.of(json)) {
            try {
                readOne(one, into);
            } catch (BadMessage e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }

    static JsonNode parse(String text) throws BadMessage {
        try {
            return JSON.readTree(text);
        } catch (StreamConstraintsException e) {
            throw new BadMessage("JSON that nests deeper than " + MAX_DEPTH + ", or has an overlong value");
        } catch (JsonProcessingException e) {
            throw new BadMessage("broken JSON in " + Text.quote(text));
        }
    }

    private void readOne(JsonNode json, List<Message> into) throws BadMessage {
        if (json.path("update").isObject()) {
            into.add(protoJson(json.path("update")));
        } else if (json.path("update").isArray() || json.path("delete").isArray()) {
            into.add(protoJson(json));
        } else if (json.path("fields").isObject()) {
            into.add(telegraf(json));
        } else if (json.path("values").isObject() || (json.has("deletes") && json.has("name"))) {
            into.add(flat(json, json.path("values")));
        } else if (json.path("updates").isArray() || json.path("deletes").isArray()) {
            into.add(gnmicJson(json));
        } else if (!json.isObject()
                || (!json.isEmpty()
                        && Stream.of(
                                        "syncResponse",
                                        "sync_response",
                                        "sync-response",
                                        "extension",
                                        "subscription-name",
                                        "tags")
                                .noneMatch(json::has))) {
            throw new BadMessage("JSON that is neither gnmic's nor Telegraf's: " + Text.quote(json.toString()));
        }
    }

    private Message protoJson(JsonNode json) throws BadMessage {
        Notification notification = ProtoJson.notification(json, stampNs(json));
        String target = notification.getPrefix().getTarget();
        return new Message.Structured(DATABASE.matcher(target).matches() ? "" : target, notification);
    }

    private Message gnmicJson(JsonNode json) throws BadMessage {
        Notification.Builder notification = Notification.newBuilder()
                .setTimestamp(stampNs(json))
                .setPrefix(GnmiPaths.parse(json.path("prefix").asText("")).toBuilder()
                        .setTarget(json.path("target").asText("")));
        for (JsonNode update : json.path("updates")) {
            Update.Builder read = notification
                    .addUpdateBuilder()
                    .setPath(GnmiPaths.parse(update.path("Path").asText("")));
            update.path("values").forEach(value -> read.setVal(value(value)));
        }
        json.path("deletes").forEach(path -> notification.addDelete(GnmiPaths.parse(path.asText(""))));
        return new Message.Structured(json.path("source").asText(""), notification.build());
    }

    private Message telegraf(JsonNode json) throws BadMessage {
        Message metric = flat(json, json.path("fields"));
        if (metric.stampNs() > UNSET_CLOCK_NS && metric.stampNs() < YEAR_2000_NS) {
            throw new BadMessage(
                    "the timestamp " + Text.quote(json.path("timestamp").asText())
                            + " is in an unknown unit; in Telegraf, set json_timestamp_units = \"1ns\"");
        }
        return metric;
    }

    private Message flat(JsonNode json, JsonNode fields) throws BadMessage {
        Map<String, String> tags = new LinkedHashMap<>();
        json.path("tags")
                .properties()
                .forEach(tag -> tags.put(tag.getKey(), tag.getValue().asText("")));
        Map<String, TypedValue> values = new LinkedHashMap<>();
        fields.properties().forEach(field -> values.put(field.getKey(), value(field.getValue())));
        List<String> deletes = new ArrayList<>();
        json.path("deletes").forEach(path -> deletes.add(path.asText("")));
        return new Message.Flat(json.path("name").asText(""), stampNs(json), tags, values, deletes);
    }

    private long stampNs(JsonNode json) throws BadMessage {
        JsonNode stamp = json.path("timestamp");
        try {
            return stamps.parse(
                    stamp.isDouble() && Double.isFinite(stamp.asDouble())
                            ? stamp.decimalValue().toPlainString()
                            : stamp.asText("0"));
        } catch (BadInputException e) {
            throw new BadMessage(String.valueOf(e.getMessage()));
        }
    }

    private static TypedValue value(JsonNode json) {
        TypedValue.Builder value = TypedValue.newBuilder();
        if (json.isTextual()) {
            value.setStringVal(json.textValue());
        } else if (json.isBoolean()) {
            value.setBoolVal(json.booleanValue());
        } else if (json.isIntegralNumber() && json.canConvertToLong() && json.longValue() >= 0) {
            value.setUintVal(json.longValue());
        } else if (json.isDouble()) {
            value.setDoubleVal(json.doubleValue());
        } else if (json.isIntegralNumber()) {
            value.setStringVal(json.asText());
        } else if (json.size() <= 2 && json.path("digits").isIntegralNumber()) {
            value.getDecimalValBuilder()
                    .setDigits(json.path("digits").asLong())
                    .setPrecision(json.path("precision").asInt());
        } else if (!json.isNull()) {
            value.setJsonVal(ByteString.copyFromUtf8(json.toString()));
        }
        return value.build();
    }
}
