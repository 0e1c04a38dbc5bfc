package io.fabrictwin.twin.load;

import io.fabrictwin.schemas.results.LatencyMix;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.schemas.wire.results.PortWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.schemas.wire.results.VoqWindow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The twin's rows for a few dozen windows, held until they are boiled down to a {@link Phase}. */
final class Block {
    /** A port below this share of its speed carries only keep-alives. */
    private static final double IDLE_LOAD = 1e-4;

    final int capacity;
    final Map<String, Leaf> leaves = new TreeMap<>();
    /** For each element, its links to other elements. */
    final Map<String, LinkTraffic> onward = new TreeMap<>();

    int windows;

    /** One leaf's ports, and its VOQs toward any leaf. */
    final class Leaf {
        final String name;
        final Trace seconds = new Trace(capacity);
        final LinkTraffic links = new LinkTraffic(capacity);
        final Map<String, Port> ports = new LinkedHashMap<>();
        final List<Voq> voqs = new ArrayList<>();

        @Nullable
        LatencyMix latency;

        Leaf(String name) {
            this.name = name;
        }

        Port port(String port) {
            return ports.computeIfAbsent(port, absent -> new Port(this, port));
        }
    }

    /** One port to a host, and the VOQs toward it. */
    final class Port {
        final Leaf leaf;
        final String name;

        /** Its own, since a port that gave no news in a window was not idle in it, as a VOQ would be. */
        final Trace seconds = new Trace(capacity);

        final Trace inBps = new Trace(capacity);
        final Trace outBps = new Trace(capacity);
        final List<Voq> voqs = new ArrayList<>();
        double speedBps = Double.NaN;
        double unpausedShare = 1;
        int pausingWindows;

        Port(Leaf leaf, String name) {
            this.leaf = leaf;
            this.name = name;
        }

        boolean isActive(double bps) {
            return bps > IDLE_LOAD * speedBps;
        }

        double meanInBps() {
            return inBps.mean(seconds);
        }

        double meanOutBps() {
            return outBps.mean(seconds);
        }

        double queuedBps() {
            return voqs.stream().mapToDouble(Voq::meanBps).sum();
        }
    }

    final class Voq {
        final Leaf from;
        final Port to;
        final String trafficClass;

        /** The time that each rate covers, which is 0 in a window that brought no news of it. */
        final Trace seconds = new Trace(capacity);

        final Trace bps = new Trace(capacity);
        final Trace peakBytes = new Trace(capacity);
        final Trace depthBytes = new Trace(capacity);

        Voq(Leaf from, Port to, String trafficClass) {
            this.from = from;
            this.to = to;
            this.trafficClass = trafficClass;
        }

        double meanBps() {
            return bps.mean(seconds);
        }

        double[] ripple() {
            return bps.ripple(seconds);
        }
    }

    /** The intervals of the windows in which all of these ports of one leaf gave news, if they ever did. */
    static Trace commonSeconds(Leaf leaf, Collection<Port> ports) {
        Trace common = new Trace(leaf.seconds.size());
        common.add(leaf.seconds);
        for (Port port : ports) {
            boolean counted = port.seconds.sum() > 0;
            for (int window = 0; counted && window < common.size(); window++) {
                if (Double.isNaN(port.seconds.at(window))) {
                    common.set(window, Double.NaN);
                }
            }
        }
        return common;
    }

    Block(int capacity) {
        this.capacity = capacity;
    }

    /** Takes one device's results for the window that is open. */
    void add(Results results) {
        if (results.getPortsCount() > 0) {
            Leaf leaf = leaf(results.getDevice());
            results.getPortsList().forEach(row -> add(leaf, row));
            results.getVoqsList().forEach(row -> add(leaf, row));
            for (LatencyWindow window : results.getLatenciesList()) {
                leaf.latency = leaf.latency == null ? new LatencyMix() : leaf.latency;
                leaf.latency.add(window);
            }
        }
        Leaf leaf = leaves.get(results.getDevice());
        if (leaf != null && results.getLinksCount() > 0) {
            leaf.links.set(windows, results.getLinksList());
        } else if (!leaves.isEmpty()) {
            List<LinkWindow> links = results.getLinksList().stream()
                    .filter(link -> !leaves.containsKey(link.getPeerDevice()))
                    .toList();
            if (!links.isEmpty()) {
                onward.computeIfAbsent(results.getDevice(), element -> new LinkTraffic(capacity))
                        .set(windows, links);
            }
        }
    }

    /**
     * Drops the VOQs whose bytes were never counted. One with no row in a window was idle in it, unless its leaf's ports sent
     * bytes that none of its VOQs tells of: then they were read later.
     *
     * @param first whether it begins the recording, where some VOQs have yet to be read twice when others have a rate
     */
    void close(boolean first) {
        for (Leaf leaf : leaves.values()) {
            leaf.voqs.removeIf(voq -> voq.seconds.sum() == 0);
            leaf.ports.values().forEach(port -> port.voqs.removeIf(voq -> voq.seconds.sum() == 0));
            boolean begun = !first;
            for (int window = 0; window < windows; window++) {
                int at = window;
                boolean counted = leaf.voqs.stream().anyMatch(voq -> voq.seconds.at(at) > 0);
                boolean read = counted
                        ? begun
                        : leaf.ports.values().stream().noneMatch(port -> port.isActive(port.inBps.at(at)));
                begun |= counted;
                leaf.voqs.stream()
                        .filter(voq -> read && Double.isNaN(voq.seconds.at(at)))
                        .forEach(voq -> voq.seconds.set(at, leaf.seconds.at(at)));
            }
        }
    }

    int voqCount() {
        return leaves.values().stream().mapToInt(leaf -> leaf.voqs.size()).sum();
    }

    private Leaf leaf(String name) {
        return leaves.computeIfAbsent(name, Leaf::new);
    }

    private void add(Leaf leaf, PortWindow row) {
        Port port = leaf.port(row.getPort());
        port.speedBps = row.hasSpeedBps() ? row.getSpeedBps() : port.speedBps;
        if (row.hasIntervalS()) {
            leaf.seconds.set(windows, row.getIntervalS());
            port.seconds.set(windows, row.getIntervalS());
            port.inBps.set(windows, row.getInBps());
            port.outBps.set(windows, row.getOutBps());
            port.unpausedShare = row.hasUnpausedShare() ? row.getUnpausedShare() : 1;
            port.pausingWindows += row.getPfcOutPerS() > 0 ? 1 : 0;
        }
    }

    private void add(Leaf leaf, VoqWindow row) {
        if (row.getGuessed()) {
            return;
        }
        Voq voq = voq(leaf.port(row.getEgressPort()), row);
        voq.seconds.set(windows, row.getIntervalS());
        if (!row.hasIntervalS()) {
            return;
        }
        if (Double.isNaN(voq.from.seconds.at(windows))) {
            voq.from.seconds.set(windows, row.getIntervalS());
        }
        voq.bps.set(windows, row.getDrainedBps());
        if (row.getDepthBytes().getBasis() == Basis.MEASURED) {
            voq.peakBytes.set(windows, row.getDepthBytes().getValue());
        }
        if (row.hasSampledDepthBytes()) {
            voq.depthBytes.set(windows, row.getSampledDepthBytes());
        }
    }

    private Voq voq(Port port, VoqWindow row) {
        for (Voq voq : port.voqs) {
            if (voq.from.name.equals(row.getIngressDevice()) && voq.trafficClass.equals(row.getTrafficClass())) {
                return voq;
            }
        }
        Voq voq = new Voq(leaf(row.getIngressDevice()), port, row.getTrafficClass());
        port.voqs.add(voq);
        voq.from.voqs.add(voq);
        return voq;
    }
}
