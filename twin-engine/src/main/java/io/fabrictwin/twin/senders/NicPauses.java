package io.fabrictwin.twin.senders;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.twin.time.Window;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The pause times that hosts' NICs count, for the ports whose own boxes time none. Not thread-safe. */
public final class NicPauses {
    /** A NIC's rate stands until its host has missed a few scrapes. */
    private static final long HELD_NS = 90_000_000_000L;

    private static final int MOST_HOSTS = 65_536;
    private static final int MOST_NICS = 64;

    private final Map<String, Map<String, Nic>> hosts = new TreeMap<>();
    private Map<String, String> hostByPort = Map.of();

    private static final class Nic {
        final Share paused = new Share();
        final Share pausing = new Share();
        long arrivalNs;
    }

    /** A counter of nanoseconds, as a share of the time between its last two readings. */
    private static final class Share {
        long countedNs;
        long timeNs;
        double share = Double.NaN;

        void read(Readings nics, int row, Metric metric) {
            if (nics.has(row, metric) && nics.timeNs(row) != timeNs) {
                double rise = (double) (nics.number(row, metric) - countedNs) / (double) (nics.timeNs(row) - timeNs);
                share = timeNs > 0 && nics.timeNs(row) > timeNs && rise >= 0 ? Math.min(1, rise) : Double.NaN;
                countedNs = nics.number(row, metric);
                timeNs = nics.timeNs(row);
            }
        }
    }

    /** Takes a host's frame. */
    public void add(Frame frame) {
        Readings nics = frame.readings(Kind.NIC);
        String host = shortName(frame.device());
        if (!(nics.has(Metric.PFC_IN_NS) || nics.has(Metric.PFC_OUT_NS))
                || (hosts.size() >= MOST_HOSTS && !hosts.containsKey(host))) {
            return;
        }
        Map<String, Nic> own = hosts.computeIfAbsent(host, name -> new TreeMap<>());
        for (int row = 0; row < nics.rows(); row++) {
            if ((nics.has(row, Metric.PFC_IN_NS) || nics.has(row, Metric.PFC_OUT_NS))
                    && (own.size() < MOST_NICS || own.containsKey(nics.name(row)))) {
                Nic nic = own.computeIfAbsent(nics.name(row), name -> new Nic());
                nic.paused.read(nics, row, Metric.PFC_IN_NS);
                nic.pausing.read(nics, row, Metric.PFC_OUT_NS);
                nic.arrivalNs = frame.arrivalNs();
            }
        }
    }

    /** Starts a window. A port, in the map of hosts, is {@code device|name}. */
    public void open(Window window, Map<String, String> newHostByPort) {
        hostByPort = newHostByPort;
        hosts.values().forEach(nics -> nics.values().removeIf(nic -> window.endNs() - nic.arrivalNs > HELD_NS));
        hosts.values().removeIf(Map::isEmpty);
    }

    /**
     * The port, with its NIC's pause times where it has none of its own. Where it is not known which of the host's NICs
     * that is, a port that counts pause frames is given the times of the most paused.
     *
     * @param peer its host and NIC, by LLDP
     */
    PortReading fill(String device, PortReading port, @Nullable Endpoint peer) {
        if (hosts.isEmpty() || (port.pausingShare() >= 0 && port.pausedByHostShare() >= 0)) {
            return port;
        }
        String host = hostByPort.getOrDefault(
                new Endpoint(device, port.name()).toString(), peer == null ? "" : peer.device());
        Map<String, Nic> nics = hosts.getOrDefault(shortName(host), Map.of());
        Nic named = peer == null ? null : nics.get(peer.name());
        Collection<Nic> among = named == null ? nics.values() : List.of(named);
        return port.pausedFor(
                share(port.pausedByHostShare(), port.pfcInPerS(), among, nic -> nic.pausing.share),
                share(port.pausingShare(), port.pfcOutPerS(), among, nic -> nic.paused.share));
    }

    /** The port's own frames are the newer news, and say whether it is paused at all. */
    private static double share(double own, double framesPerS, Collection<Nic> nics, ToDoubleFunction<Nic> share) {
        double most =
                nics.stream().mapToDouble(share).filter(each -> each >= 0).max().orElse(Double.NaN);
        if (own >= 0 || Double.isNaN(most)) {
            return own;
        }
        return framesPerS == 0 ? 0 : (framesPerS > 0 || nics.size() == 1) ? most : Double.NaN;
    }

    /** LLDP, Slurm and Prometheus differ on a host's domain and letter case. An IP address has no domain. */
    private static String shortName(String host) {
        int dot = host.indexOf('.');
        return ((dot < 0 || Character.isDigit(host.charAt(host.length() - 1))) ? host : host.substring(0, dot))
                .toLowerCase(Locale.ROOT);
    }
}
