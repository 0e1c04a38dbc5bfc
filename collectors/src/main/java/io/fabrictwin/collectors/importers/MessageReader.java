package io.fabrictwin.collectors.importers;

import io.fabrictwin.formats.timeline.Timestamps;
import java.io.IOException;
import java.io.Reader;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the messages of a file, or of one Kafka record. */
final class MessageReader {
    private static final int BUFFER_CHARS = 2048;
    private static final Pattern JSON_START =
            Pattern.compile("(?m)(\\A\\s*+|^)(\\[\\s*+){0,4}+(\\{\\s*+[\"}]|(?<=\\[)])");
    private static final Pattern WHOLE_STAMP = Pattern.compile(" \\d{19}$");

    enum Syntax {
        JSON,
        LINES;

        /** Judged by the start of the text, in which there may be a tool's log lines. Null where it is neither. */
        static @Nullable Syntax of(String head) {
            if (JSON_START.matcher(head).find()) {
                return JSON;
            }
            return head.lines().limit(20).anyMatch(Syntax::isLineProtocol) ? LINES : null;
        }

        private static boolean isLineProtocol(String line) {
            try {
                return LineProtocol.read(line, new Timestamps(ZoneOffset.UTC)) instanceof Message.Flat flat
                        && (flat.stampNs() > 0 || !flat.tags().isEmpty());
            } catch (BadMessage e) {
                return false;
            }
        }
    }

    private final Syntax syntax;
    private final Documents documents;
    private final Timestamps stamps = new Timestamps(ZoneOffset.UTC);
    private final JsonMessages json = new JsonMessages(stamps);
    private boolean endsWhole;

    MessageReader(Reader text, Syntax syntax) {
        this.syntax = syntax;
        this.documents = new Documents(text, BUFFER_CHARS);
    }

    /** Adds the messages of the next document. Returns false at the end. After a bad one, the next can be read. */
    boolean read(List<Message> into) throws IOException, BadMessage {
        String text = syntax == Syntax.JSON ? documents.nextObject() : documents.nextLine();
        if (text == null) {
            return false;
        }
        if (syntax == Syntax.JSON) {
            json.read(text, into);
        } else if (text.isEmpty() || text.startsWith("#")) {
            endsWhole = true;
        } else {
            endsWhole = documents.isCut() && WHOLE_STAMP.matcher(text).find();
            into.add(LineProtocol.read(text, stamps));
        }
        return true;
    }

    /** Whether the text ended in the middle of what was last read. */
    boolean isCut() {
        return documents.isCut() && !endsWhole;
    }

    boolean isOverlong() {
        return documents.isOverlong();
    }

    long line() {
        return documents.line();
    }
}
