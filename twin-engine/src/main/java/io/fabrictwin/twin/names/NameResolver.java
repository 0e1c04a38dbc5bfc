package io.fabrictwin.twin.names;

import io.fabrictwin.schemas.catalogue.Aliases;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.names.NameTable;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.twin.names.Peers.Peer;
import io.fabrictwin.twin.time.Retention;
import io.fabrictwin.twin.time.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the names by which devices call each other, in peers and in VOQs, to the names that those are reported by.
 * A collector knows only its own shard, and a file only its own devices. Here all of a fabric's frames meet.
 */
public final class NameResolver {
    private static final int MAX_LINKS = 4096;
    private static final int MAX_EGRESS_NAMES = 1 << 16;

    private final FabricNames names = new FabricNames();
    private final Peers peers = new Peers();
    private final Map<String, Long> heardNs = new TreeMap<>();

    /** Devices that may have a link whose far end has been resolved anew since they last named it. */
    private final Set<String> toTell = new HashSet<>();

    /** The device that each egress name of a VOQ means. */
    private final Map<String, String> egresses = new HashMap<>();

    /**
     * One window's records, with every name resolved by all that is known at its end.
     *
     * @param failed is told the device of a frame that could not be read, and is left out
     */
    public List<Telemetry> resolve(Window window, List<Telemetry> all, BiConsumer<String, RuntimeException> failed) {
        boolean changed = forgetRemoved(window, all);
        List<Telemetry> records = new ArrayList<>(all.size());
        for (Telemetry record : all) {
            try {
                changed |= record instanceof Frame frame && learn(frame);
                records.add(record);
            } catch (RuntimeException e) {
                changed = true;
                failed.accept(((Frame) record).device(), e);
            }
        }
        Map<String, String> formerEgresses = new HashMap<>();
        if (changed) {
            peers.resolve(names);
            toTell.addAll(heardNs.keySet());
            egresses.replaceAll((given, former) -> {
                String device = Objects.requireNonNullElse(names.device(given), given);
                if (!device.equals(former)) {
                    formerEgresses.put(given, former);
                }
                return device;
            });
        }
        List<Telemetry> resolved = new ArrayList<>(records.size());
        for (Telemetry record : records) {
            if (record instanceof Frame frame) {
                resolved.add(withEgresses(withPeers(frame)));
                addCorrections(frame, formerEgresses, resolved);
            } else {
                resolved.add(record);
            }
        }
        return resolved;
    }

    /** The far end that a link last named, by all that is known now. */
    public @Nullable Endpoint peerOf(Endpoint end) {
        Peer peer = peers.of(end.device()).get(end.name());
        return peer == null ? null : Endpoint.parse(peer.resolved);
    }

    /** A box that replaces a removed one may take over its aliases. */
    private boolean forgetRemoved(Window window, List<Telemetry> records) {
        Map<String, Boolean> removed = new HashMap<>();
        for (Telemetry record : records) {
            if (record instanceof TargetStatus status) {
                removed.merge(status.device(), status.state() == TargetStatus.State.REMOVED, Boolean::logicalAnd);
            }
        }
        if (!removed.containsValue(true) && !Retention.isDue(window)) {
            return false;
        }
        List<String> gone = heardNs.entrySet().stream()
                .filter(heard -> removed.getOrDefault(heard.getKey(), false)
                        || removed.getOrDefault(FabricNames.box(heard.getKey()), false)
                        || Retention.hasExpired(heard.getValue(), window))
                .map(Map.Entry::getKey)
                .toList();
        for (String device : gone) {
            heardNs.remove(device);
            toTell.remove(device);
            names.remove(device);
            peers.remove(device);
        }
        return !gone.isEmpty();
    }

    /** Returns whether the frame told anything new. */
    private boolean learn(Frame frame) {
        boolean changed = heardNs.put(frame.device(), frame.arrivalNs()) == null;
        NameTable ownLinks = names.linksOf(frame.device());
        Readings own = frame.readings(Kind.DEVICE);
        for (int row = 0; row < own.rows(); row++) {
            changed |= own.has(row, Metric.ALIASES)
                    && names.setAliases(frame.device(), Aliases.split(own.text(row, Metric.ALIASES)));
        }
        Readings links = frame.readings(Kind.LINK);
        Map<String, Peer> ownPeers = peers.of(frame.device());
        for (String link : links.gone()) {
            changed |= ownLinks.remove(link);
            ownPeers.remove(link);
        }
        for (int row = 0; row < links.rows(); row++) {
            String link = links.name(row);
            if (ownLinks.size() >= MAX_LINKS && !ownLinks.has(link)) {
                continue;
            }
            changed |= links.has(row, Metric.ALIASES)
                    ? ownLinks.put(link, Aliases.split(links.text(row, Metric.ALIASES)))
                    : ownLinks.add(link);
            if (links.has(row, Metric.PEER) || links.has(row, Metric.PEER_ID)) {
                changed |= learn(ownPeers.computeIfAbsent(link, unused -> new Peer()), links, row);
            }
        }
        return changed;
    }

    private static boolean learn(Peer peer, Readings links, int row) {
        String given = links.has(row, Metric.PEER) ? links.text(row, Metric.PEER) : peer.given;
        boolean moved = !given.equals(peer.given) && Endpoint.parse(given) != null;
        boolean keepsId = !moved || peer.given.isEmpty();
        String id = links.has(row, Metric.PEER_ID) ? links.text(row, Metric.PEER_ID) : keepsId ? peer.id : "";
        if (!moved && id.equals(peer.id)) {
            return false;
        }
        peer.given = moved ? given : peer.given;
        peer.id = id;
        return true;
    }

    private Frame withPeers(Frame frame) {
        Readings links = frame.readings(Kind.LINK);
        if (!links.has(Metric.PEER)) {
            return frame;
        }
        Map<String, Peer> own = peers.of(frame.device());
        String[] texts = new String[links.rows()];
        boolean differs = false;
        for (int row = 0; row < links.rows(); row++) {
            if (links.has(row, Metric.PEER)) {
                texts[row] = links.text(row, Metric.PEER);
                Peer peer = own.get(links.name(row));
                if (peer != null && !peer.resolved.isEmpty()) {
                    differs |= !peer.resolved.equals(texts[row]);
                    texts[row] = peer.resolved;
                    peer.told = peer.resolved;
                }
            }
        }
        return differs ? frame.with(links.withTexts(Metric.PEER, row -> texts[row])) : frame;
    }

    private Frame withEgresses(Frame frame) {
        Readings voqs = frame.readings(Kind.VOQ);
        boolean differs = !voqs.gone().isEmpty();
        // A device's VOQs mostly come grouped by their egress.
        String prefix = "|";
        for (int row = 0; row < voqs.rows() && !differs; row++) {
            if (!voqs.name(row).startsWith(prefix)) {
                String given = egressOf(voqs.name(row));
                differs = !device(given).equals(given);
                prefix = given + "|";
            }
        }
        return differs ? frame.with(voqs.renamed(voq -> renamed(voq, device(egressOf(voq))))) : frame;
    }

    /** A peer may be given once, before its far end is known, and a VOQ that is renamed must not be counted twice. */
    private void addCorrections(Frame frame, Map<String, String> formerEgresses, List<Telemetry> records) {
        FrameBuilder corrections = new FrameBuilder(frame.device());
        if (toTell.remove(frame.device())) {
            peers.of(frame.device()).forEach((link, peer) -> {
                if (!peer.told.isEmpty() && !peer.told.equals(peer.resolved)) {
                    corrections.put(Kind.LINK, link, frame.arrivalNs(), Metric.PEER, peer.resolved);
                    peer.told = peer.resolved;
                }
            });
        }
        Readings voqs = frame.readings(Kind.VOQ);
        for (int row = 0; row < voqs.rows() && !formerEgresses.isEmpty(); row++) {
            String former = formerEgresses.get(egressOf(voqs.name(row)));
            if (former != null) {
                corrections.gone(Kind.VOQ, renamed(voqs.name(row), former));
            }
        }
        if (!corrections.isEmpty()) {
            records.add(corrections.build(frame.collector(), frame.arrivalNs()));
        }
    }

    private String device(String egress) {
        String known = egresses.get(egress);
        if (known != null) {
            return known;
        }
        String device = Objects.requireNonNullElse(names.device(egress), egress);
        if (egresses.size() < MAX_EGRESS_NAMES) {
            egresses.put(egress, device);
        }
        return device;
    }

    private static String egressOf(String voq) {
        return voq.substring(0, Math.max(0, voq.indexOf('|')));
    }

    private static String renamed(String voq, String egress) {
        return egress + voq.substring(Math.max(0, voq.indexOf('|')));
    }
}
