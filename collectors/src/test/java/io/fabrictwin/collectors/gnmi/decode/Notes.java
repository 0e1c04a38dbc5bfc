package io.fabrictwin.collectors.gnmi.decode;

import com.google.protobuf.ByteString;
import io.fabrictwin.collectors.gnmi.profile.GnmiPaths;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.TypedValue;

/** Builds notifications from text, for tests. */
public final class Notes {
    public static final long T0 = 1_790_000_000_000_000_000L;
    public static final long SECOND = 1_000_000_000L;

    private Notes() {}

    /** After the prefix come pairs of a path and a value: a number, a boolean, a text or a TypedValue. */
    public static Notification note(long stamp, String prefix, Object... pathsAndValues) {
        Notification.Builder note = Notification.newBuilder().setTimestamp(stamp);
        if (!prefix.isEmpty()) {
            note.setPrefix(GnmiPaths.parse(prefix));
        }
        for (int i = 0; i < pathsAndValues.length; i += 2) {
            note.addUpdateBuilder()
                    .setPath(GnmiPaths.parse((String) pathsAndValues[i]))
                    .setVal(value(pathsAndValues[i + 1]));
        }
        return note.build();
    }

    public static Notification inBytes(long stamp, String port, Object value) {
        return note(stamp, "/interfaces/interface[name=" + port + "]/state", "counters/in-octets", value);
    }

    public static Notification delete(long stamp, String path) {
        return Notification.newBuilder()
                .setTimestamp(stamp)
                .addDelete(GnmiPaths.parse(path))
                .build();
    }

    public static Notification inTarget(String target, Notification note) {
        return note.toBuilder()
                .setPrefix(note.getPrefix().toBuilder().setTarget(target))
                .build();
    }

    /** JSON written with single quotes. */
    public static TypedValue json(String text) {
        return TypedValue.newBuilder()
                .setJsonIetfVal(ByteString.copyFromUtf8(text.replace('\'', '"')))
                .build();
    }

    public static TypedValue value(Object value) {
        TypedValue.Builder typed = TypedValue.newBuilder();
        if (value instanceof Number number) {
            return typed.setUintVal(number.longValue()).build();
        } else if (value instanceof Boolean flag) {
            return typed.setBoolVal(flag).build();
        }
        return value instanceof String text ? typed.setStringVal(text).build() : (TypedValue) value;
    }
}
