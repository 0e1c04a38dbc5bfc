package io.fabrictwin.emulator.cells.events;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A timing wheel, with a heap for what lies beyond it. Events that share a slot fire in the order in which they were
 * added, each with its own exact time, so a slot must be much shorter than anything that is measured.
 */
public final class EventQueue {
    private static final int SLOTS = 1 << 15;
    private static final int MASK = SLOTS - 1;

    private final int slotShift;
    private final @Nullable Event[] heads = new Event[SLOTS];
    private final @Nullable Event[] tails = new Event[SLOTS];
    private final long[] occupied = new long[SLOTS / Long.SIZE];
    private final PriorityQueue<Event> distant = new PriorityQueue<>(Comparator.comparingLong(event -> event.duePs));
    private long slot;
    private int onWheel;
    private boolean interrupted;

    /** The slot is rounded down to a power of two. */
    public EventQueue(long slotPs) {
        slotShift = Long.SIZE - 1 - Long.numberOfLeadingZeros(Math.max(1, slotPs));
    }

    public void add(Event event, long duePs) {
        event.duePs = duePs;
        long dueSlot = Math.max(slot, duePs >> slotShift);
        if (dueSlot - slot >= SLOTS) {
            distant.add(event);
            return;
        }
        int index = (int) dueSlot & MASK;
        Event tail = tails[index];
        if (tail == null) {
            heads[index] = event;
            occupied[index >> 6] |= 1L << index;
        } else {
            tail.nextEvent = event;
        }
        tails[index] = event;
        onWheel++;
    }

    /** For what happens rarely: this allocates. */
    public void at(long duePs, LongConsumer action) {
        if (duePs != Picos.NEVER) {
            add(Event.of(action), duePs);
        }
    }

    /** Makes the running {@link #run} return after the present slot. */
    public void interrupt() {
        interrupted = true;
    }

    /** Fires the slots before the one that holds {@code limitPs}. Returns false if it stopped short of that. */
    public boolean run(long limitPs, int maxEvents) {
        long limitSlot = limitPs >> slotShift;
        interrupted = false;
        for (int fired = 0; fired < maxEvents && !interrupted; fired += fireSlot()) {
            long next = nextSlot();
            if (next >= limitSlot) {
                return true;
            }
            slot = next;
            while (!distant.isEmpty() && (distant.element().duePs >> slotShift) - slot < SLOTS) {
                Event near = distant.remove();
                add(near, near.duePs);
            }
        }
        return false;
    }

    /** The start of the slot that last fired. */
    public long nowPs() {
        return slot << slotShift;
    }

    private int fireSlot() {
        int index = (int) slot & MASK;
        int fired = 0;
        for (Event event = heads[index]; event != null; event = heads[index]) {
            heads[index] = null;
            tails[index] = null;
            while (event != null) {
                Event next = event.nextEvent;
                event.nextEvent = null;
                event.fire(event.duePs);
                event = next;
                fired++;
            }
        }
        occupied[index >> 6] &= ~(1L << index);
        onWheel -= fired;
        return fired;
    }

    private long nextSlot() {
        if (onWheel == 0) {
            return distant.isEmpty() ? Long.MAX_VALUE : distant.element().duePs >> slotShift;
        }
        int from = (int) slot & MASK;
        int word = from >> 6;
        long bits = occupied[word] & (-1L << from);
        while (bits == 0) {
            word = (word + 1) & (occupied.length - 1);
            bits = occupied[word];
        }
        return slot + ((word * Long.SIZE + Long.numberOfTrailingZeros(bits) - from) & MASK);
    }
}
