package io.fabrictwin.collectors.importers;

import io.fabrictwin.formats.timeline.Timestamps;
import io.fabrictwin.gnmi.wire.TypedValue;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads one line of InfluxDB's line protocol: {@code name,tag=value field=1i,other="text" stamp}. */
final class LineProtocol {
    private static final Pattern FLOAT =
            Pattern.compile("[-+]?(\\d{1,400}\\.?\\d{0,400}|\\.\\d{1,400})([eE][-+]?\\d{1,3})?");
    /** Telegraf writes this for every unsigned value past it, unless influx_uint_support is on. */
    private static final String CLIPPED = Long.MAX_VALUE + "i";

    private final String line;
    private int at;

    private LineProtocol(String line) {
        this.line = line;
    }

    static Message read(String line, Timestamps stamps) throws BadMessage {
        // 'telegraf --test' marks each line so.
        return new LineProtocol(line.startsWith("> ") ? line.substring(2) : line).message(stamps);
    }

    private Message message(Timestamps stamps) throws BadMessage {
        String measurement = until(", ");
        Map<String, String> tags = new LinkedHashMap<>();
        while (take(',')) {
            String key = until("=, ");
            expect('=');
            tags.put(key, until(", "));
        }
        expect(' ');
        Map<String, TypedValue> values = new LinkedHashMap<>();
        do {
            String key = until("=, ");
            expect('=');
            values.put(key, take('"') ? text(quoted()) : value(until(", ")));
        } while (take(','));
        String stamp = line.substring(at).strip();
        try {
            return new Message.Flat(measurement, stamp.isEmpty() ? 0 : stamps.parse(stamp), tags, values, List.of());
        } catch (BadInputException e) {
            throw new BadMessage(String.valueOf(e.getMessage()));
        }
    }

    /** What is no value becomes text, so that the mapper counts it and the line's other fields are kept. */
    private static TypedValue value(String word) {
        if (word.equals(CLIPPED)) {
            return text("clipped; set influx_uint_support in Telegraf");
        }
        TypedValue.Builder value = TypedValue.newBuilder();
        String digits = word.substring(0, Math.max(0, word.length() - 1));
        try {
            if (word.endsWith("i")) {
                return value.setIntVal(Long.parseLong(digits)).build();
            }
            if (word.endsWith("u")) {
                return value.setUintVal(Long.parseUnsignedLong(digits)).build();
            }
        } catch (NumberFormatException e) {
            return text(word);
        }
        return switch (word) {
            case "t", "T", "true", "True", "TRUE" -> value.setBoolVal(true).build();
            case "f", "F", "false", "False", "FALSE" -> value.setBoolVal(false).build();
            default ->
                FLOAT.matcher(word).matches()
                        ? value.setDoubleVal(Double.parseDouble(word)).build()
                        : text(word);
        };
    }

    private static TypedValue text(String text) {
        return TypedValue.newBuilder().setStringVal(text).build();
    }

    private String until(String stops) {
        return read(stops, ", =\\");
    }

    private String quoted() throws BadMessage {
        String text = read("\"", "\"\\");
        expect('"');
        return text;
    }

    private String read(String stops, String escapable) {
        StringBuilder read = new StringBuilder();
        for (; at < line.length() && stops.indexOf(line.charAt(at)) < 0; at++) {
            if (line.charAt(at) == '\\' && at + 1 < line.length() && escapable.indexOf(line.charAt(at + 1)) >= 0) {
                at++;
            }
            read.append(line.charAt(at));
        }
        return read.toString();
    }

    private boolean take(char wanted) {
        boolean found = at < line.length() && line.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private void expect(char wanted) throws BadMessage {
        if (!take(wanted)) {
            throw new BadMessage(
                    "line protocol without '" + wanted + "' at column " + (at + 1) + ": " + Text.quote(line));
        }
    }
}
