package io.fabrictwin.collectors.importers;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabrictwin.schemas.input.Text;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/**
 * Splits text into lines, or into JSON objects that follow one another, in arrays or not. It finds its way again after a
 * broken object, at the next one that begins a line, which a JSON parser cannot.
 */
public final class Documents {
    static final int MAX_CHARS = 32 << 20;
    public static final String OVERLONG = "a message that is longer than the limit of " + (MAX_CHARS >> 20) + " MiB";

    /** How gnmic's standard output ends after Ctrl-C. */
    private static final String GNMIC_FAREWELL = "received signal";

    private final Reader in;
    private final char[] buffer;
    private final StringBuilder document = new StringBuilder();
    private int at;
    private int end;
    private long line = 1;
    private long startLine = 1;
    private char previous = '\n';
    private boolean inArray;
    private boolean overlong;
    private boolean cut;

    public Documents(Reader in, int bufferChars) {
        this.in = in;
        this.buffer = new char[bufferChars];
    }

    /** Where the last document began. */
    public long line() {
        return startLine;
    }

    /** Whether the text ended inside the last document, or inside an array. */
    public boolean isCut() {
        return cut;
    }

    /** Whether reading stopped at a document past the limit. To look for its end could take hours in a gzipped file. */
    public boolean isOverlong() {
        return overlong;
    }

    /** Returns null at the end. */
    @Nullable
    String nextLine() throws IOException, BadMessage {
        skip("");
        begin();
        if (peek() < 0) {
            return null;
        }
        keepLine();
        cut = previous != '\n';
        return document.toString().strip();
    }

    /** Returns null at the end. */
    public @Nullable JsonNode nextJson() throws IOException, BadMessage {
        String text = nextObject();
        return text == null ? null : JsonMessages.parse(text);
    }

    /** Returns null at the end. */
    @Nullable
    String nextObject() throws IOException, BadMessage {
        int c = skip("[],\uFEFF");
        begin();
        if (c < 0) {
            cut = inArray;
            return null;
        }
        if (c != '{') {
            keepLine();
            inArray &= document.indexOf("]") < 0;
            if (document.indexOf(GNMIC_FAREWELL) == 0) {
                return "{}";
            }
            throw new BadMessage("text that is not a JSON object: "
                    + Text.quote(document.toString().strip()));
        }
        keepObject();
        return document.toString();
    }

    /** Passes over white space and the given marks. Returns the character after them, or -1. */
    private int skip(String marks) throws IOException, BadMessage {
        startLine = line;
        int c;
        for (int passed = 0; (c = peek()) >= 0 && (Character.isWhitespace(c) || marks.indexOf(c) >= 0); passed++) {
            inArray = c == '[' || (inArray && c != ']');
            take();
            requireWithinLimit(passed);
        }
        return c;
    }

    private void keepObject() throws IOException, BadMessage {
        int depth = 0;
        // The last two characters outside strings, but for white space.
        char last = ' ';
        char beforeLast = ' ';
        do {
            int c = peek();
            if (c < 0) {
                cut = true;
                return;
            }
            boolean inList = last == '[' || (last == ',' && beforeLast == '}');
            if (depth > 0 && previous == '\n' && (c == '{' || c == '[') && !inList) {
                return;
            }
            keep();
            if (c == '"') {
                keepString();
            }
            depth += c == '{' ? 1 : c == '}' ? -1 : 0;
            if (c > ' ') {
                beforeLast = last;
                last = (char) c;
            }
        } while (depth > 0);
    }

    private void keepString() throws IOException, BadMessage {
        boolean escaped = false;
        for (int c; (c = peek()) >= 0 && c != '\n'; escaped = !escaped && c == '\\') {
            keep();
            if (c == '"' && !escaped) {
                return;
            }
        }
    }

    private void keepLine() throws IOException, BadMessage {
        do {
            keep();
        } while (previous != '\n' && peek() >= 0);
    }

    private void begin() {
        document.setLength(0);

        startLine = line;
    }

    private void requireWithinLimit(int chars) throws BadMessage {
        if (chars > MAX_CHARS) {
            overlong = true;
            throw new BadMessage(OVERLONG);
        }
    }

    private void keep() throws BadMessage {
        take();
        requireWithinLimit(document.append(previous).length());
    }

    private void take() {
        previous = buffer[at++];
        line += previous == '\n' ? 1 : 0;
    }

    private int peek() throws IOException {
        if (at == end) {
            at = 0;
            end = Math.max(0, in.read(buffer));
        }
        return at < end && !overlong ? buffer[at] : -1;
    }
}
