package io.fabrictwin.operations.output;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.util.NameTransformer;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/**
 * Writes the twin's messages as JSON, every field under its own name and absent ones as null. In those messages an
 * {@code int64} named {@code x_ns} is an instant, unless it is {@code window_ns}: it is written as {@code x}, in RFC 3339.
 */
final class MessageJson extends JsonSerializer<Message> {

    @Override
    public void serialize(Message message, JsonGenerator json, SerializerProvider provider) throws IOException {
        json.writeStartObject();
        writeFields(message, json, provider);
        json.writeEndObject();
    }

    /** For {@code @JsonUnwrapped}, which lets a record add fields of its own beside a message's. */
    @Override
    public JsonSerializer<Message> unwrappingSerializer(NameTransformer unused) {
        return new JsonSerializer<>() {
            @Override
            public boolean isUnwrappingSerializer() {
                return true;
            }

            @Override
            public void serialize(Message message, JsonGenerator json, SerializerProvider provider) throws IOException {
                writeFields(message, json, provider);
            }
        };
    }

    private static void writeFields(Message message, JsonGenerator json, SerializerProvider provider)
            throws IOException {
        for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
            String name = field.getName();
            json.writeFieldName(isInstant(field) ? name.substring(0, name.length() - "_ns".length()) : name);
            if (field.isRepeated()) {
                json.writeStartArray();
                for (Object item : (List<?>) message.getField(field)) {
                    write(field, item, json, provider);
                }
                json.writeEndArray();
            } else if (field.hasPresence() && !message.hasField(field)) {
                json.writeNull();
            } else {
                write(field, message.getField(field), json, provider);
            }
        }
    }

    private static void write(FieldDescriptor field, Object value, JsonGenerator json, SerializerProvider provider)
            throws IOException {
        if (isInstant(field)) {
            json.writeString(Format.time((Long) value));
        } else if (value instanceof EnumValueDescriptor constant) {
            json.writeString(constant.getName().toLowerCase(Locale.ROOT));
        } else {
            provider.defaultSerializeValue(value, json);
        }
    }

    private static boolean isInstant(FieldDescriptor field) {
        return field.getType() == FieldDescriptor.Type.INT64
                && field.getName().endsWith("_ns")
                && !field.getName().equals("window_ns");
    }
}
