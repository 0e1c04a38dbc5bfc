package io.fabrictwin.twin;

import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.state.Note;
import io.fabrictwin.twin.time.Window;
import java.util.Arrays;

/**
 * Packs one window's letters into few records for each partition of the next stage. A record is: version, the sending
 * partition, the window's end and length, whether it is the window's last record, and its letters.
 */
final class Outbox {
    static final int VERSION = 1;
    /** In the place of a window, says that the sender has finished. */
    static final Window FINISHED = new Window(0, 0);

    private static final int FULL_BYTES = 256 * 1024;

    private final int sender;
    private final Window window;
    private final Stage.Output output;
    private final Encoder[] letters;

    Outbox(int sender, int partitions, Window window, Stage.Output output) {
        this.sender = sender;
        this.window = window;
        this.output = output;
        this.letters = new Encoder[partitions];
        Arrays.setAll(letters, partition -> new Encoder());
    }

    void post(String from, String to, Letter.Subject subject, byte[] body) {
        int partition = Stage.partitionOf(to, letters.length);
        if (letters[partition].size() > 0 && letters[partition].size() + body.length > FULL_BYTES) {
            send(partition, false);
        }
        new Letter(to, subject, new Note(from, body)).write(letters[partition]);
    }

    /** Sends the rest, and marks the window closed in every partition. */
    void close() {
        for (int partition = 0; partition < letters.length; partition++) {
            send(partition, true);
        }
    }

    private void send(int partition, boolean last) {
        Encoder record = new Encoder().number(VERSION).number(sender);
        record.number(window.endNs()).number(window.lengthNs()).flag(last);
        output.send(partition, record.bytes(letters[partition].toBytes()).toBytes());
        letters[partition] = new Encoder();
    }
}
