package io.fabrictwin.analytics.store;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.fabrictwin.schemas.wire.results.Estimate;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Maps a message to the columns that are named after its fields. A nested field's column is
 * {@code outer_inner}, an estimate's value takes the estimate's own name, and an instant loses its {@code _ns}.
 */
final class MessageColumns {
    /** A field with a column, or a nested message with fields of its own. */
    record Field(
            FieldDescriptor descriptor,
            String column,
            @Nullable ColumnType type,
            List<Field> fields) {}

    private final Message prototype;
    private final List<Field> fields;

    /** Takes the table's columns, each with its declared type. A field that has none is not stored. */
    MessageColumns(Message prototype, Map<String, String> columns) {
        this.prototype = prototype;
        fields = fieldsOf(prototype.getDescriptorForType(), "", columns);
    }

    private static List<Field> fieldsOf(Descriptor message, String outer, Map<String, String> columns) {
        List<Field> fields = new ArrayList<>();
        for (FieldDescriptor field : message.getFields()) {
            String column = column(outer, field);
            String declared = columns.get(column);
            if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
                fields.add(new Field(field, column, null, fieldsOf(field.getMessageType(), column, columns)));
            } else if (declared != null) {
                fields.add(new Field(field, column, ColumnType.parse(declared), List.of()));
            }
        }
        return fields;
    }

    private static String column(String outer, FieldDescriptor field) {
        String name = field.getName();
        if (field.getContainingType().equals(Estimate.getDescriptor()) && name.equals("value")) {
            return outer;
        }
        if (field.getType() == FieldDescriptor.Type.INT64) {
            name = name.replaceFirst("_ns$", "");
        }
        return outer.isEmpty() ? name : outer + "_" + name;
    }

    List<String> names() {
        return stored(fields).map(Field::column).toList();
    }

    /** The select list that {@link #read} expects. */
    String selection() {
        return stored(fields)
                .map(field -> Objects.requireNonNull(field.type()).scalar() == ColumnType.Scalar.DATETIME64
                        ? "toUnixTimestamp64Nano(" + Sql.name(field.column()) + ") AS " + field.column() + "_ns"
                        : Sql.name(field.column()))
                .collect(Collectors.joining(", "));
    }

    private static Stream<Field> stored(List<Field> fields) {
        return fields.stream().flatMap(field -> field.type() == null ? stored(field.fields()) : Stream.of(field));
    }

    List<Field> fields() {
        return fields;
    }

    Message read(ResultSet row) throws SQLException {
        Message.Builder message = prototype.newBuilderForType();
        read(fields, row, message);
        return message.build();
    }

    /** Returns whether any column held something. */
    private static boolean read(List<Field> fields, ResultSet row, Message.Builder message) throws SQLException {
        boolean any = false;
        for (Field field : fields) {
            FieldDescriptor descriptor = field.descriptor();
            ColumnType type = field.type();
            if (type == null) {
                Message.Builder nested = message.newBuilderForField(descriptor);
                if (read(field.fields(), row, nested)) {
                    message.setField(descriptor, nested.build());
                    any = true;
                }
            } else if (type.array()) {
                for (Object item : (Object[]) row.getArray(field.column()).getArray()) {
                    message.addRepeatedField(descriptor, convert(descriptor, item));
                    any = true;
                }
            } else {
                Object value =
                        row.getObject(field.column() + (type.scalar() == ColumnType.Scalar.DATETIME64 ? "_ns" : ""));
                if (value != null && !value.equals("")) {
                    message.setField(descriptor, convert(descriptor, value));
                    any = true;
                }
            }
        }
        return any;
    }

    private static Object convert(FieldDescriptor field, Object value) {
        return switch (field.getJavaType()) {
            case INT -> ((Number) value).intValue();
            case LONG -> ((Number) value).longValue();
            case DOUBLE -> ((Number) value).doubleValue();
            case ENUM ->
                Objects.requireNonNullElse(
                        field.getEnumType().findValueByName(value.toString().toUpperCase(Locale.ROOT)),
                        field.getDefaultValue());
            default -> value;
        };
    }
}
