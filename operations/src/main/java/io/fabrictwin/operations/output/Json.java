package io.fabrictwin.operations.output;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.google.protobuf.Message;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.input.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Locale;

/**
 * The one way that the product writes JSON. Records become objects with snake_case names, enums are in lower case,
 * instants are RFC 3339 in UTC, and what is unknown is null. The twin's messages follow {@link MessageJson}.
 */
public final class Json {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .addModule(new SimpleModule()
                    .addSerializer(Message.class, new MessageJson())
                    .addSerializer(Endpoint.class, ToStringSerializer.instance)
                    .addSerializer(Enum.class, as((value, json) -> json.writeString(label((Enum<?>) value))))
                    .addSerializer(Instant.class, as((value, json) -> json.writeString(Format.time((Instant) value))))
                    .addSerializer(Double.class, as((value, json) -> writeNumber((Double) value, json)))
                    .addSerializer(double.class, as((value, json) -> writeNumber((Double) value, json))))
            .build();

    private Json() {}

    /** Indented, for a terminal. */
    public static String write(Object document) {
        try {
            return Text.printableLines(MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(document));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** On one line. */
    public static String writeCompact(Object document) {
        try {
            return MAPPER.writeValueAsString(document);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An enum's constant as users see it, such as {@code link_down}. */
    public static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** From 1,000 up a fraction is noise, so the number is written whole. */
    static void writeNumber(double number, JsonGenerator json) throws IOException {
        if (!Double.isFinite(number)) {
            json.writeNull();
        } else if (Math.abs(number) < 1e18 && (Math.abs(number) >= 1000 || number == Math.rint(number))) {
            json.writeNumber(Math.round(number));
        } else {
            json.writeNumber(Double.parseDouble(String.format(Locale.ROOT, "%.6g", number)));
        }
    }

    private static JsonSerializer<Object> as(Writer writer) {
        return new JsonSerializer<>() {
            @Override
            public void serialize(Object value, JsonGenerator json, SerializerProvider provider) throws IOException {
                writer.write(value, json);
            }
        };
    }

    private interface Writer {
        void write(Object value, JsonGenerator json) throws IOException;
    }
}
