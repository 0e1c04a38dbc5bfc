package io.fabrictwin.emulator.dialect.yang;

import io.fabrictwin.emulator.dialect.model.Box;
import io.fabrictwin.emulator.dialect.model.Numbering;
import io.fabrictwin.emulator.dialect.model.Paths;
import io.fabrictwin.emulator.dialect.model.Query;
import io.fabrictwin.emulator.dialect.model.Row;
import io.fabrictwin.emulator.dialect.model.Selection;
import io.fabrictwin.emulator.dialect.model.Snapshot;
import io.fabrictwin.emulator.dialect.yang.Branch.Leaf;
import io.fabrictwin.gnmi.wire.Encoding;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** EOS's congestion records. They have no key: each replaces the last, and the newest stays until there is another. */
final class LanzRecords {
    static final String MODULE = "arista-lanz-lanz-open-config";
    private static final List<PathElem> PATH = Paths.of("arista/lanz/congestion-record/state");
    private static final long THRESHOLD_BYTES = 256 * 1024;
    /** A subscriber that is further behind misses records. */
    private static final int KEPT = 1024;

    private final Numbering numbering;
    private final Box box;
    private final NavigableMap<Long, Notification> records = new TreeMap<>();
    private long count;

    LanzRecords(Numbering numbering, Box box) {
        this.numbering = numbering;
        this.box = box;
    }

    /** How one box names another's port is not public, so only the box's own ports have records. */
    void poll(Frame frame) {
        for (Row voq : Row.all(frame, Kind.VOQ)) {
            if (voq.number(Metric.PEAK_BYTES) > THRESHOLD_BYTES
                    && box.devices().contains(numbering.topology.leafOf(numbering.egressPort(voq.name())))) {
                records.put(++count, record(voq));
                records.remove(count - KEPT);
            }
        }
    }

    Selection select(Query query) {
        PathPattern pattern = new PathPattern(query.prefix(), query.path());
        boolean isAsked =
                pattern.origin().equals(PathPattern.DEFAULT_ORIGIN) && pattern.depthIn(PATH) != PathPattern.NO_MATCH;
        return new Selection() {
            private long sent = count;

            @Override
            public void send(Snapshot now, boolean changesOnly, Consumer<Notification> out) {
                if (isAsked) {
                    records.tailMap(changesOnly ? sent : Math.min(sent, count - 1), false)
                            .values()
                            .forEach(out);
                }
                sent = count;
            }
        };
    }

    private Notification record(Row voq) {
        Updates updates = Updates.in(Encoding.PROTO);
        Stream.of(
                        Leaf.of(MODULE, "type", row -> "POLLING"),
                        Leaf.of(MODULE, "start-time", Row::timeNs),
                        Leaf.of(
                                MODULE,
                                "interface-id",
                                row -> EosModel.portName(numbering, numbering.egressPort(row.name()))),
                        Leaf.of(MODULE, "traffic-class", row -> Numbering.trafficClass(row.name())),
                        Leaf.of(MODULE, "queue-length", Metric.PEAK_BYTES))
                .forEach(leaf -> updates.add(
                        leaf, 0, Objects.requireNonNull(leaf.reading().of(voq))));
        Notification.Builder record = Notification.newBuilder()
                .setTimestamp(voq.timeNs())
                .setPrefix(Path.newBuilder().addAllElem(PATH));
        updates.addTo(record);
        return record.build();
    }
}
