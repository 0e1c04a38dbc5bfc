package io.fabrictwin.formats.timeline;

import io.fabrictwin.schemas.telemetry.Frame;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The frames that come next in a file, read on demand and only up to a budget. */
final class LookAhead {
    /** What a frame costs in memory besides its values, counted in values. */
    private static final int FRAME_WEIGHT = 64;

    /** A frame and where it stood. */
    record Entry(Frame frame, long line, int weight) {
        String device() {
            return frame.device();
        }

        long stampNs() {
            return frame.arrivalNs();
        }
    }

    private final StampedFrames source;
    private final long maxWeight;
    private final List<@Nullable Entry> entries = new ArrayList<>();
    private int first;
    private long weight;
    private boolean ended;

    LookAhead(StampedFrames source, long maxWeight) {
        this.source = source;
        this.maxWeight = maxWeight;
    }

    /** Returns null past the end of the file, and past the budget. */
    @Nullable
    Entry peek(int index) throws IOException {
        while (first + index >= entries.size()) {
            if (ended || weight >= maxWeight) {
                return null;
            }
            Frame frame = source.next();
            if (frame == null) {
                ended = true;
            } else {
                Entry entry = new Entry(frame, source.line(), FRAME_WEIGHT + frame.valueCount());
                entries.add(entry);
                weight += entry.weight();
            }
        }
        return entries.get(first + index);
    }

    boolean isFull() {
        return weight >= maxWeight;
    }

    @Nullable
    Entry take() throws IOException {
        Entry entry = peek(0);
        if (entry != null) {
            weight -= entry.weight();
            entries.set(first++, null);
            if (2 * first > entries.size()) {
                entries.subList(0, first).clear();
                first = 0;
            }
        }
        return entry;
    }
}
