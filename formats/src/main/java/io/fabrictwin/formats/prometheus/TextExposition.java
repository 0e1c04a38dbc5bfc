package io.fabrictwin.formats.prometheus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.formats.timeline.StampedFrames;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reads Prometheus' text format, and OpenMetrics. A bad line costs only itself. Prometheus' own Java library only writes
 * these formats.
 */
public final class TextExposition {
    public static final int MAX_LINE_BYTES = 1 << 16;

    /** OpenMetrics stamps in seconds, and Prometheus in milliseconds. As milliseconds this is in 1973. */
    private static final double LEAST_MILLISECONDS = 1e11;

    private static final Pattern FIRST_LINES = Pattern.compile(
            "(?m)^(# (HELP|TYPE) [a-zA-Z_:]|[a-zA-Z][a-zA-Z\\d]{0,99}+[_:][\\w:]{0,200}+(\\{[a-zA-Z_]\\w{0,200}+=\"|[ \\t][-+\\d.e]{1,40}+( \\d{1,20})?\\r?$))");

    private final SeriesSink sink;
    private final byte[] bytes = new byte[MAX_LINE_BYTES];
    private final Map<String, String> labels = new HashMap<>();
    private long line;
    private long samples;
    private int at;
    private int end;

    private TextExposition(SeriesSink sink) {
        this.sink = sink;
    }

    public static boolean recognises(String head) {
        return FIRST_LINES.matcher(head).find();
    }

    /** Returns how many samples there were, wanted or not. */
    public static long read(InputStream in, SeriesSink sink) throws IOException {
        return new TextExposition(sink).read(in);
    }

    /** A value as either format or the query API spells it. Throws {@link NumberFormatException}. */
    public static double number(String text) {
        if (text.regionMatches(true, text.length() - 3, "inf", 0, 3) && text.length() <= 4) {
            return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        if (text.equalsIgnoreCase("nan")) {
            return Double.NaN;
        }
        // Java would also take 1f and 1d.
        if (text.isEmpty() || Character.isLetter(text.charAt(text.length() - 1))) {
            throw new NumberFormatException(text);
        }
        return Double.parseDouble(text);
    }

    private long read(InputStream in) throws IOException {
        int held = 0;
        boolean overlong = false;
        for (int read; (read = in.read(bytes, held, bytes.length - held)) >= 0; ) {
            int start = 0;
            for (int i = held; i < held + read; i++) {
                if (bytes[i] == '\n') {
                    line++;
                    if (overlong) {
                        bad("is longer than " + MAX_LINE_BYTES + " bytes");
                    } else {
                        parse(start, i);
                    }
                    overlong = false;
                    start = i + 1;
                }
            }
            held += read - start;
            System.arraycopy(bytes, start, bytes, 0, held);
            overlong |= held == bytes.length;
            held %= bytes.length;
        }
        at = 0;
        end = held;
        skipBlanks();
        if (overlong || (at < end && bytes[at] != '#')) {
            line++;
            bad("has no line end, so its number may be cut short");
        }
        return samples;
    }

    private void parse(int from, int to) {
        at = from;
        end = to;
        skipBlanks();
        // A line that begins with a brace has a quoted name, which no profile can ask for.
        if (at == end || bytes[at] == '#' || bytes[at] == '{') {
            return;
        }
        try {
            String name = identifier();
            if (at == end || (bytes[at] != '{' && !isBlank(bytes[at]))) {
                throw new IllegalArgumentException("is no sample");
            }
            samples++;
            if (sink.wants(name)) {
                parseSample(name);
            }
        } catch (NumberFormatException e) {
            bad("has no number where one belongs");
        } catch (IllegalArgumentException e) {
            bad(String.valueOf(e.getMessage()));
        }
    }

    private void parseSample(String name) {
        labels.clear();
        if (take('{')) {
            while (!take('}')) {
                String label = at < end && bytes[at] == '"' ? quoted() : identifier();
                if (!take('=') || labels.put(label, quoted()) != null) {
                    throw new IllegalArgumentException("has a broken or repeated label");
                }
                take(',');
            }
        }
        double value = number(word());
        String stamp = word();
        double time = stamp.isEmpty() || stamp.equals("#") ? Double.NaN : number(stamp);
        long timeNs = Double.isNaN(time)
                ? SeriesSink.NO_TIME
                : Math.round(time < LEAST_MILLISECONDS ? time * 1000 : time) * 1_000_000;
        if (time < 0 || time > StampedFrames.MAX_STAMP_NS / 1e6) {
            throw new IllegalArgumentException("has a time outside 1970 to 2100");
        }
        sink.accept(name, labels, value, timeNs);
    }

    private String identifier() {
        int start = at;
        while (at < end && isNamePart(bytes[at])) {
            at++;
        }
        if (at == start) {
            throw new IllegalArgumentException("lacks a name");
        }
        return new String(bytes, start, at - start, ISO_8859_1);
    }

    /** Takes the escapes out in place. */
    private String quoted() {
        if (at == end || bytes[at] != '"') {
            throw new IllegalArgumentException("has a label without quotes");
        }
        int start = ++at;
        int length = 0;
        for (; at < end && bytes[at] != '"'; at++) {
            boolean escaped = bytes[at] == '\\' && at + 1 < end;
            at += escaped ? 1 : 0;
            bytes[start + length++] = escaped && bytes[at] == 'n' ? (byte) '\n' : bytes[at];
        }
        if (at == end) {
            throw new IllegalArgumentException("has a quote that is never closed");
        }
        at++;
        return new String(bytes, start, length, UTF_8);
    }

    private String word() {
        skipBlanks();
        int start = at;
        while (at < end && !isBlank(bytes[at])) {
            at++;
        }
        return new String(bytes, start, at - start, ISO_8859_1);
    }

    /** Passes a mark with the blanks around it, if it comes next. */
    private boolean take(char mark) {
        skipBlanks();
        boolean found = at < end && bytes[at] == mark;
        at += found ? 1 : 0;
        skipBlanks();
        return found;
    }

    private void skipBlanks() {
        while (at < end && isBlank(bytes[at])) {
            at++;
        }
    }

    private void bad(String problem) {
        sink.bad("line " + line + " " + problem);
    }

    private static boolean isBlank(byte b) {
        return b == ' ' || b == '\t' || b == '\r';
    }

    private static boolean isNamePart(byte b) {
        return (b >= 'a' && b <= 'z') || b == '_' || (b >= '0' && b <= ':') || (b >= 'A' && b <= 'Z');
    }
}
