package io.fabrictwin.collectors.names;

import io.fabrictwin.collectors.session.ProbeResult;
import io.fabrictwin.schemas.catalogue.Aliases;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.LaneName;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.names.NameTable;
import io.fabrictwin.schemas.names.Spelling;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Readings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Puts what SNMP reads of a box on the devices and names that gNMI gives it, so that each port counts once. SNMP knows
 * no chips, and may name a port by an alias or in short. Thread-safe.
 */
public final class ProtocolJoin {
    /** How long gNMI gets to list an interface, or to give a counter again, before SNMP stands in for it. */
    static final long GRACE_NS = Duration.ofSeconds(30).toNanos();

    private static final int MAX_INTERFACES = 1 << 14;

    private record Place(String device, Kind kind, String name) {}

    private final String box;
    private final NameTable listed = NameTable.ofPorts();
    private final Map<String, Place> places = new HashMap<>();
    private final Set<String> devices = new TreeSet<>();
    private final Map<String, List<String>> snmpAliases = new HashMap<>();

    /** Where each of SNMP's interfaces was last sent. */
    private final Map<String, Place> sent = new HashMap<>();

    /**
     * By the metric's id: until when a counter that gNMI gives is not taken from SNMP. An agent answers from a cache of unknown
     * age, so its rates are worse, and its values would go backwards between gNMI's.
     */
    private final Map<Place, long[]> heldUntilNs = new HashMap<>();

    private long firstSnmpNs = -1;
    private boolean gnmiHasOptics;

    public ProtocolJoin(String box) {
        this.box = box;
    }

    /** Takes a frame of either protocol, and returns those to send for it. */
    public synchronized List<Frame> join(String protocol, Frame frame, long nowNs) {
        if (!protocol.equals("snmp")) {
            learn(frame, nowNs);
            return List.of(frame);
        }
        firstSnmpNs = firstSnmpNs < 0 ? nowNs : firstSnmpNs;
        return move(frame, nowNs);
    }

    /** Once gNMI is lost, SNMP's counters take over at once. */
    public synchronized void lost(String protocol) {
        if (!protocol.equals("snmp")) {
            heldUntilNs.clear();
        }
    }

    /** One reading of the box by each protocol, with gNMI's first. */
    public static List<ProbeResult> join(String box, List<ProbeResult> results) {
        ProtocolJoin join = new ProtocolJoin(box);
        join.firstSnmpNs = 0;
        return results.stream()
                .map(result ->
                        result.withFrames(result.frames().stream()
                                .flatMap(frame -> join
                                        .join(
                                                result.protocol(),
                                                frame,
                                                result.protocol().equals("snmp") ? GRACE_NS : 0)
                                        .stream())
                                .toList()))
                .toList();
    }

    private void learn(Frame frame, long nowNs) {
        devices.add(frame.device());
        gnmiHasOptics |= frame.readings(Kind.OPTIC).has(Metric.RX_POWER_DBM);
        for (Kind kind : List.of(Kind.PORT, Kind.LINK)) {
            Readings table = frame.readings(kind);
            for (String name : table.gone()) {
                Place place = new Place(frame.device(), kind, name);
                heldUntilNs.remove(place);
                if (places.remove(name, place)) {
                    listed.remove(name);
                }
            }
            for (int row = 0; row < table.rows() && places.size() < MAX_INTERFACES; row++) {
                Place place = new Place(frame.device(), kind, table.name(row));
                places.put(table.name(row), place);
                listed.add(table.name(row));
                for (Metric metric : Metric.of(kind)) {
                    if (metric.type() == Metric.Type.COUNTER && table.has(row, metric)) {
                        heldUntilNs.computeIfAbsent(place, unused -> new long[Metric.ALL.size()])[metric.id()] =
                                nowNs + GRACE_NS;
                    }
                }
            }
        }
    }

    private List<Frame> move(Frame frame, long nowNs) {
        boolean graceIsOver = nowNs - firstSnmpNs >= GRACE_NS;
        Map<String, FrameBuilder> moved = new TreeMap<>();
        for (Kind kind : List.of(Kind.PORT, Kind.LINK)) {
            Readings table = frame.readings(kind);
            table.gone().forEach(name -> leave(name, null, moved));
            for (int row = 0; row < table.rows(); row++) {
                if (table.has(row, Metric.ALIASES)) {
                    snmpAliases.put(table.name(row), Aliases.split(table.text(row, Metric.ALIASES)));
                }
            }
            for (int row = 0; row < table.rows(); row++) {
                Place place = placeOf(table.name(row));
                if (place == null && graceIsOver) {
                    place = new Place(box, kind, table.name(row));
                    devices.add(box);
                }
                if (place != null) {
                    leave(table.name(row), place, moved);
                    copy(table, row, place, nowNs, moved);
                }
            }
        }
        // The two protocols may number an optic's lanes differently, so only one is taken.
        Readings optics = frame.readings(Kind.OPTIC);
        for (int row = 0; !gnmiHasOptics && row < optics.rows(); row++) {
            LaneName lane = LaneName.parse(optics.name(row));
            Place port = sent.get(lane.port());
            if (port != null) {
                copy(
                        optics,
                        row,
                        new Place(port.device(), Kind.OPTIC, new LaneName(port.name(), lane.number()).toString()),
                        nowNs,
                        moved);
            }
        }
        Readings own = frame.readings(Kind.DEVICE);
        if (devices.isEmpty() && graceIsOver) {
            devices.add(box);
        }
        // A box that is only its chips gets no device of its own.
        for (String device : devices.contains(box) ? Set.of(box) : devices) {
            for (int row = 0; row < own.rows(); row++) {
                copy(own, row, new Place(device, Kind.DEVICE, ""), nowNs, moved);
            }
        }
        return moved.values().stream()
                .map(builder -> builder.build(frame.collector(), frame.arrivalNs()))
                .toList();
    }

    /** The first alias comes before the name, since on SONiC one port's ifName may be another port's own name. */
    private @Nullable Place placeOf(String name) {
        List<String> aliases = snmpAliases.getOrDefault(name, List.of());
        String found = aliases.isEmpty() || !Spelling.isPortName(aliases.get(0)) ? null : listed.find(aliases.get(0));
        if (found == null) {
            found = listed.find(name);
            if (found != null && snmpAliases.values().stream().anyMatch(other -> other.indexOf(name) == 0)) {
                return null;
            }
        }
        return found == null ? null : places.get(found);
    }

    /** Notes where an interface goes now. Where it went before is gone, unless gNMI still has that. */
    private void leave(String name, @Nullable Place next, Map<String, FrameBuilder> moved) {
        Place before = next == null ? sent.remove(name) : sent.put(name, next);
        if (next == null) {
            snmpAliases.remove(name);
        }
        if (before != null && !before.equals(next) && !before.equals(places.get(before.name()))) {
            moved.computeIfAbsent(before.device(), FrameBuilder::new).gone(before.kind(), before.name());
        }
    }

    private void copy(Readings table, int row, Place place, long nowNs, Map<String, FrameBuilder> moved) {
        long[] held = heldUntilNs.get(place);
        for (Metric metric : Metric.ALL) {
            boolean isOfWholeBox =
                    place.kind() == Kind.DEVICE && (metric == Metric.ALIASES || metric.type() == Metric.Type.COUNTER);
            if (!table.has(row, metric)
                    || !metric.appliesTo(place.kind())
                    || (held != null && nowNs < held[metric.id()])
                    || (isOfWholeBox && !place.device().equals(box))) {
                continue;
            }
            FrameBuilder frame = moved.computeIfAbsent(place.device(), FrameBuilder::new);
            if (metric.type() != Metric.Type.TEXT) {
                frame.put(place.kind(), place.name(), table.timeNs(row), metric, table.number(row, metric));
            } else {
                frame.put(place.kind(), place.name(), table.timeNs(row), metric, table.text(row, metric));
            }
        }
    }
}
