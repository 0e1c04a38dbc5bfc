package io.fabrictwin.twin;

import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.time.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * Holds the letters of each window until every partition of the stage before has marked it closed. A device writes to
 * another once about each subject, so a second such letter is a repeat, and counts for nothing.
 */
final class Inbox {
    private static final Comparator<Letter> SENDER_ORDER =
            Comparator.comparing((Letter letter) -> letter.note().from()).thenComparing(Letter::subject);

    private record Open(Window window, List<Letter> letters) {}

    private final long[] markedNs;
    private final BitSet finished = new BitSet();
    private final TreeMap<Long, Open> open = new TreeMap<>();
    private long closedNs = Long.MIN_VALUE;

    Inbox(int senders) {
        markedNs = new long[senders];
        Arrays.fill(markedNs, Long.MIN_VALUE);
    }

    /** Takes a record of an {@link Outbox}, hands on each window that it closes, and returns how many those were. */
    int accept(byte[] record, BiConsumer<Window, List<Letter>> onClose) {
        Decoder in = new Decoder(record);
        in.version(Outbox.VERSION, "a record between the twin's stages");
        add(in);
        long throughNs =
                hasFinished() ? Long.MAX_VALUE : Arrays.stream(markedNs).min().orElseThrow();
        int closed = 0;
        for (; !open.isEmpty() && open.firstKey() <= throughNs; closed++) {
            Open next = open.pollFirstEntry().getValue();
            closedNs = next.window().endNs();
            onClose.accept(next.window(), inOrderAndOnce(next.letters()));
        }
        return closed;
    }

    private static List<Letter> inOrderAndOnce(List<Letter> letters) {
        Map<String, List<Letter>> byReceiver = new HashMap<>();
        letters.forEach(letter ->
                byReceiver.computeIfAbsent(letter.to(), to -> new ArrayList<>()).add(letter));
        List<Letter> once = new ArrayList<>(letters.size());
        for (List<Letter> own : new TreeMap<>(byReceiver).values()) {
            own.sort(SENDER_ORDER);
            for (int i = 0; i < own.size(); i++) {
                if (i == 0 || SENDER_ORDER.compare(own.get(i - 1), own.get(i)) != 0) {
                    once.add(own.get(i));
                }
            }
        }
        return once;
    }

    int waitingWindows() {
        return open.size();
    }

    boolean hasFinished() {
        return finished.cardinality() == markedNs.length;
    }

    private void add(Decoder in) {
        int sender = in.integer();
        Window window = new Window(in.number(), in.number());
        boolean last = in.flag();
        List<Letter> letters = new ArrayList<>();
        for (Decoder body = new Decoder(in.bytes()); body.hasMore(); ) {
            letters.add(Letter.read(body));
        }
        if (sender < 0 || sender >= markedNs.length) {
            throw new BadInputException("a record from partition " + sender + " of only " + markedNs.length);
        }
        finished.set(sender, window.equals(Outbox.FINISHED));
        if (finished.get(sender)) {
            return;
        }
        if (window.endNs() > closedNs) {
            open.computeIfAbsent(window.endNs(), endNs -> new Open(window, new ArrayList<>()))
                    .letters()
                    .addAll(letters);
        }
        if (last) {
            markedNs[sender] = Math.max(markedNs[sender], window.endNs());
        }
    }

    void save(Encoder out) {
        out.number(closedNs).bytes(finished.toByteArray());
        Arrays.stream(markedNs).forEach(out::number);
        out.list(
                open.values(),
                (entry, to) -> to.number(entry.window().endNs())
                        .number(entry.window().lengthNs())
                        .list(entry.letters(), Letter::write));
    }

    void restore(Decoder in) {
        closedNs = in.number();
        finished.or(BitSet.valueOf(in.bytes()));
        Arrays.setAll(markedNs, sender -> in.number());
        for (Open entry :
                in.list(from -> new Open(new Window(from.number(), from.number()), from.list(Letter::read)))) {
            open.put(entry.window().endNs(), entry);
        }
    }
}
