package io.fabrictwin.collectors.importers;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import io.fabrictwin.gnmi.wire.Decimal64;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.gnmi.wire.ScalarArray;
import io.fabrictwin.gnmi.wire.TypedValue;
import io.fabrictwin.gnmi.wire.Update;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;

/**
 * Reads a notification in protobuf's JSON form. It is more forgiving than protobuf's own parser: a value that cannot be
 * read becomes text, for the mapper to count, and the rest of the message is kept.
 */
final class ProtoJson {
    private ProtoJson() {}

    static Notification notification(JsonNode json, long stampNs) {
        Notification.Builder notification = Notification.newBuilder()
                .setTimestamp(stampNs)
                .setPrefix(path(json.path("prefix")))
                .setAtomic(json.path("atomic").asBoolean());
        for (JsonNode update : json.path("update")) {
            Update.Builder read = notification.addUpdateBuilder().setPath(path(update.path("path")));
            for (Map.Entry<String, JsonNode> arm : update.path("val").properties()) {
                read.setVal(value(arm.getKey(), arm.getValue()));
            }
        }
        json.path("delete").forEach(path -> notification.addDelete(path(path)));
        return notification.build();
    }

    private static Path path(JsonNode json) {
        Path.Builder path = Path.newBuilder()
                .setOrigin(json.path("origin").asText(""))
                .setTarget(json.path("target").asText(""));
        json.path("element").forEach(element -> path.addElement(element.asText("")));
        for (JsonNode element : json.path("elem")) {
            PathElem.Builder read =
                    path.addElemBuilder().setName(element.path("name").asText(""));
            element.path("key")
                    .properties()
                    .forEach(key -> read.putKey(key.getKey(), key.getValue().asText("")));
        }
        return path.build();
    }

    private static TypedValue value(String arm, JsonNode json) {
        TypedValue.Builder value = TypedValue.newBuilder();
        String text = json.asText("");
        try {
            switch (arm.replace("_", "").toLowerCase(Locale.ROOT)) {
                case "intval" -> value.setIntVal(Long.parseLong(text));
                case "uintval" -> value.setUintVal(Long.parseUnsignedLong(text));
                case "boolval" -> value.setBoolVal(json.asBoolean());
                case "floatval", "doubleval" -> value.setDoubleVal(Double.parseDouble(text));
                case "decimalval" ->
                    value.setDecimalVal(Decimal64.newBuilder()
                            .setDigits(Long.parseLong(json.path("digits").asText("0")))
                            .setPrecision(json.path("precision").asInt()));
                case "leaflistval" -> value.setLeaflistVal(list(json));
                case "bytesval" -> value.setBytesVal(bytes(text));
                case "protobytes" -> value.setProtoBytes(bytes(text));
                case "jsonval" -> value.setJsonVal(bytes(text));
                case "jsonietfval" -> value.setJsonIetfVal(bytes(text));
                default -> value.setStringVal(text);
            }
        } catch (IllegalArgumentException e) {
            value.setStringVal(text);
        }
        return value.build();
    }

    private static ScalarArray list(JsonNode json) {
        ScalarArray.Builder list = ScalarArray.newBuilder();
        for (JsonNode element : json.path("element")) {
            element.properties().forEach(arm -> list.addElement(value(arm.getKey(), arm.getValue())));
        }
        return list.build();
    }

    private static ByteString bytes(String base64) {
        return ByteString.copyFrom(
                Base64.getDecoder().decode(base64.replace('-', '+').replace('_', '/')));
    }
}
