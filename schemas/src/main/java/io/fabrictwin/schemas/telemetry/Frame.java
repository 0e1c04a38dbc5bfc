package io.fabrictwin.schemas.telemetry;

import io.fabrictwin.schemas.catalogue.Kind;
import java.util.List;

/**
 * One device's readings of about one moment. A device may send several frames in a window, each with a part of its
 * rows or metrics. Made by {@link FrameBuilder}.
 *
 * @param tables at most one for each kind
 */
public record Frame(String collector, long arrivalNs, String device, List<Readings> tables) implements Telemetry {

    public Frame {
        tables = List.copyOf(tables);
    }

    /** The readings of one kind, which have no rows where the frame holds none. */
    public Readings readings(Kind kind) {
        for (Readings table : tables) {
            if (table.kind() == kind) {
                return table;
            }
        }
        return Readings.empty(kind);
    }

    /** Whether its device is a host. */
    public boolean isOfHost() {
        return !tables.isEmpty()
                && tables.stream().allMatch(table -> table.kind().isOfHost());
    }

    public int valueCount() {
        int count = 0;
        for (Readings table : tables) {
            count += table.valueCount();
        }
        return count;
    }

    /** The same frame with other readings of one kind that it holds. */
    public Frame with(Readings replacement) {
        return new Frame(
                collector,
                arrivalNs,
                device,
                tables.stream()
                        .map(table -> table.kind() == replacement.kind() ? replacement : table)
                        .toList());
    }

    public Frame arrivedAt(String newCollector, long newArrivalNs) {
        return new Frame(newCollector, newArrivalNs, device, tables);
    }
}
