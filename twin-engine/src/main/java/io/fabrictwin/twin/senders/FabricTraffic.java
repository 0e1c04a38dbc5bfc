package io.fabrictwin.twin.senders;

import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.twin.time.Window;
import io.fabrictwin.twin.watermarks.Backlog;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Every leaf's ports, for what a leaf must know of the others to place its queues. Not thread-safe. */
public final class FabricTraffic {
    private final Map<String, LeafTraffic> leaves = new TreeMap<>();
    private final Map<String, LeafTraffic> arrived = new TreeMap<>();
    private boolean seesQueues;
    private final NicPauses nics = new NicPauses();
    private @Nullable ReceiverBacklogs backlogs;

    public NicPauses nics() {
        return nics;
    }

    /** Whether any port has a reading of what it held. */
    boolean seesQueues() {
        return seesQueues;
    }

    /** Takes effect once the window's devices have all been read, so that their order does not matter. */
    void put(String leaf, LeafTraffic traffic) {
        arrived.put(leaf, traffic);
    }

    /** Called once every device of the window has been read. */
    public void close(Window window) {
        leaves.putAll(arrived);
        arrived.clear();
        leaves.values().removeIf(leaf -> leaf.untilNs() < window.endNs());
        backlogs = null;
        seesQueues = leaves.values().stream()
                .anyMatch(leaf -> leaf.ports().values().stream().anyMatch(port -> port.held() != null));
    }

    /** Null for a leaf whose watermarks come with every sample, or that has none. */
    public @Nullable LeafTraffic leaf(String name) {
        return leaves.get(name);
    }

    /** What waited for a port, where no VOQ counts who sent to it; null where that is not known. */
    public @Nullable Backlog toward(LeafTraffic leaf, PortTraffic port) {
        return backlogs().toward(leaf, port);
    }

    /** The longest drain time of a backlog whose receivers are not known. Any port's packets may have waited that long. */
    public double unplacedNs() {
        return backlogs().unplacedNs();
    }

    /** Whether some leaf has no element in common with these links. */
    public boolean hasLeafApartFrom(LeafLinks links) {
        return leaves.values().stream().anyMatch(leaf -> leaf.links().isApartFrom(links));
    }

    /** See {@link PortTraffic#excess}. 0 for a port that is not monitored. */
    double excess(VoqName voq) {
        LeafTraffic leaf = leaves.get(voq.egressDevice());
        PortTraffic port = leaf == null ? null : leaf.ports().get(voq.egressPort());
        return port == null ? 0 : port.excess();
    }

    private ReceiverBacklogs backlogs() {
        if (backlogs == null) {
            backlogs = new ReceiverBacklogs(leaves.values());
        }
        return backlogs;
    }
}
