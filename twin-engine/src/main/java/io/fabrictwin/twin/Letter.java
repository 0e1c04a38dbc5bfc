package io.fabrictwin.twin;

import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.state.Note;
import java.util.List;

/** A note on its way to the next stage, for one device there or, where that is empty, for the fabric. */
record Letter(String to, Subject subject, Note note) {

    /** Ordinals are stored: append, never reorder. */
    enum Subject {
        /** A device's own report. */
        DEVICE,
        /** What the far ends of a device's links counted. */
        LINKS,
        QUEUES,
        /** The last error of a device's collector. */
        ERROR,
        /** The device is no longer a target. */
        REMOVED;

        private static final List<Subject> ALL = List.of(values());
    }

    static List<Note> about(Subject subject, List<Letter> letters) {
        return letters.stream()
                .filter(letter -> letter.subject == subject)
                .map(Letter::note)
                .toList();
    }

    void write(Encoder out) {
        out.text(to).choice(subject).text(note.from()).bytes(note.body());
    }

    static Letter read(Decoder in) {
        return new Letter(in.text(), in.choice(Subject.ALL), new Note(in.text(), in.bytes()));
    }
}
