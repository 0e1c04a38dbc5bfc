package io.fabrictwin.analytics.store.schema;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.fabrictwin.analytics.store.client.Row;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.schemas.wire.results.Estimate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Maps a message to the columns that are named after its fields. A nested field's column is {@code outer_inner}, an
 * estimate's value takes the estimate's own name, and an instant, which is an {@code int64}, loses its {@code _ns}.
 */
public final class MessageColumns {
    /** A column, with the fields that lead from the message to its value. */
    public record Column(String name, List<FieldDescriptor> path) {
        public FieldDescriptor field() {
            return path.get(path.size() - 1);
        }

        public boolean isOfEstimate() {
            return field().getContainingType().equals(Estimate.getDescriptor());
        }

        /** Whether it is the low or the high end of an estimate. */
        public boolean isBound() {
            return isOfEstimate() && (name.endsWith("_low") || name.endsWith("_high"));
        }

        boolean isInstant() {
            return field().getType() == FieldDescriptor.Type.INT64;
        }

        /** A number that can be absent is NULL then; a text is empty. */
        public String type() {
            String scalar = switch (field().getType()) {
                case STRING -> "String";
                case ENUM -> "LowCardinality(String)";
                case BOOL -> "Bool";
                case UINT32 -> "UInt32";
                case UINT64 -> "UInt64";
                case INT64 -> "DateTime64(9, 'UTC')";
                case DOUBLE -> name.equals("speed_bps") ? "Float64" : "Float32";
                default -> throw new IllegalArgumentException("no column can hold " + field().getFullName());
            };
            boolean nullable = (field().hasPresence() || path.size() > 1) && !scalar.contains("String");
            return field().isRepeated() ? "Array(" + scalar + ")" : nullable ? "Nullable(" + scalar + ")" : scalar;
        }
    }

    private final Message prototype;
    private final List<Column> columns = new ArrayList<>();

    MessageColumns(Message prototype) {
        this.prototype = prototype;
        collect(prototype.getDescriptorForType(), new Column("", List.of()));
    }

    private void collect(Descriptor message, Column outer) {
        for (FieldDescriptor field : message.getFields()) {
            String own = field.getType() == FieldDescriptor.Type.INT64
                    ? field.getName().replaceFirst("_ns$", "")
                    : field.getName();
            boolean isValue = message.equals(Estimate.getDescriptor()) && own.equals("value");
            Column column = new Column(
                    isValue ? outer.name() : outer.name().isEmpty() ? own : outer.name() + "_" + own,
                    Stream.concat(outer.path().stream(), Stream.of(field)).toList());
            if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
                collect(field.getMessageType(), column);
            } else {
                columns.add(column);
            }
        }
    }

    public List<Column> columns() {
        return columns;
    }

    /** The select list that {@link #read} expects. */
    public String selection() {
        return columns.stream()
                .map(column -> column.isInstant()
                        ? "toUnixTimestamp64Nano(" + Sql.name(column.name()) + ")"
                        : Sql.name(column.name()))
                .collect(Collectors.joining(", "));
    }

    /** Reads the {@link #selection} that begins at a column of the row. */
    public Message read(Row row, int first) {
        Message.Builder message = prototype.newBuilderForType();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            FieldDescriptor field = column.field();
            if (field.isRepeated()) {
                row.getList(first + i)
                        .forEach(item -> holder(message, column).addRepeatedField(field, convert(field, item)));
                continue;
            }
            Object value = row.getObject(first + i);
            if (value != null && !value.equals("")) {
                holder(message, column).setField(field, convert(field, value));
            }
        }
        return message.build();
    }

    private static Message.Builder holder(Message.Builder message, Column column) {
        Message.Builder holder = message;
        for (FieldDescriptor outer : column.path().subList(0, column.path().size() - 1)) {
            holder = holder.getFieldBuilder(outer);
        }
        return holder;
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
