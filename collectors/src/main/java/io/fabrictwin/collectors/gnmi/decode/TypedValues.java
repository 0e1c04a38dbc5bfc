package io.fabrictwin.collectors.gnmi.decode;

import com.google.protobuf.ByteString;
import io.fabrictwin.collectors.gnmi.state.Node;
import io.fabrictwin.collectors.gnmi.state.TargetState;
import io.fabrictwin.gnmi.wire.Decimal64;
import io.fabrictwin.gnmi.wire.TypedValue;
import io.fabrictwin.gnmi.wire.Update;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Maps each arm of gNMI's TypedValue. What is not an unsigned integer becomes text, which its metric then reads. */
final class TypedValues {
    private static final int MAX_PRECISION = 38;

    private final TargetState state;
    private final JsonValues json;

    TypedValues(TargetState state, JsonValues json) {
        this.state = state;
        this.json = json;
    }

    /** An update's value, from the field that gNMI 0.4 retired where the box still uses that. */
    static TypedValue of(Update update) {
        if (update.hasVal() || !update.hasValue()) {
            return update.getVal();
        }
        ByteString bytes = update.getValue().getValue();
        return switch (update.getValue().getType()) {
            case JSON, JSON_IETF -> TypedValue.newBuilder().setJsonVal(bytes).build();
            case ASCII ->
                TypedValue.newBuilder().setAsciiVal(bytes.toStringUtf8()).build();
            default -> TypedValue.newBuilder().setBytesVal(bytes).build();
        };
    }

    /** The value's JSON, or null where it is of another type. */
    static @Nullable ByteString jsonOf(TypedValue value) {
        return value.hasJsonVal() ? value.getJsonVal() : value.hasJsonIetfVal() ? value.getJsonIetfVal() : null;
    }

    /** A single value as text, or null where it is none. */
    static @Nullable String textOf(TypedValue value) {
        return switch (value.getValueCase()) {
            case STRING_VAL -> value.getStringVal();
            case ASCII_VAL -> value.getAsciiVal().strip();
            case INT_VAL -> Long.toString(value.getIntVal());
            case UINT_VAL -> Long.toUnsignedString(value.getUintVal());
            case BOOL_VAL -> Boolean.toString(value.getBoolVal());
            case FLOAT_VAL -> Double.toString(value.getFloatVal());
            case DOUBLE_VAL -> Double.toString(value.getDoubleVal());
            case DECIMAL_VAL -> decimal(value.getDecimalVal());
            case BYTES_VAL -> floatIn(value.getBytesVal());
            case LEAFLIST_VAL ->
                value.getLeaflistVal().getElementCount() == 1
                        ? textOf(value.getLeaflistVal().getElement(0))
                        : null;
            case JSON_VAL, JSON_IETF_VAL, ANY_VAL, PROTO_BYTES, VALUE_NOT_SET -> null;
        };
    }

    void map(Node node, TypedValue value, Supplier<String> path) {
        ByteString bytes = jsonOf(value);
        if (bytes != null) {
            json.map(node, bytes.toByteArray(), 0, bytes.size(), path);
        } else if (value.getValueCase() == TypedValue.ValueCase.VALUE_NOT_SET) {
            return;
        } else if (!node.isRead()) {
            state.skip(node, 1, path);
        } else if (textOf(value) == null) {
            String arm = value.getValueCase().name().toLowerCase(Locale.ROOT);
            state.bad(node.path() + ": its " + arm + " is not one number or text");
        } else {
            state.set(node, 0, textOf(value));
        }
    }

    private static @Nullable String decimal(Decimal64 decimal) {
        return Integer.compareUnsigned(decimal.getPrecision(), MAX_PRECISION) > 0
                ? null
                : BigDecimal.valueOf(decimal.getDigits(), decimal.getPrecision())
                        .toPlainString();
    }

    /** OpenConfig's ieeefloat32 is four bytes, the highest first. */
    private static @Nullable String floatIn(ByteString bytes) {
        return bytes.size() == Float.BYTES
                ? Double.toString(bytes.asReadOnlyByteBuffer().getFloat())
                : null;
    }
}
