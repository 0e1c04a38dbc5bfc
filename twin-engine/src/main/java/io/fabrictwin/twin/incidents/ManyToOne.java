package io.fabrictwin.twin.incidents;

import io.fabrictwin.twin.topology.LearnedFabric;
import io.fabrictwin.twin.topology.Link;
import java.util.List;

/**
 * The ports that only send, and those that only receive. Where the first are together much faster, the receivers' own
 * speed holds them back, whatever the fabric has lost.
 */
record ManyToOne(List<Link> senders, List<Link> receivers) {
    private static final double LEAST_FAN_IN = 1.8;

    /** Both lists are empty where there is no such traffic. */
    static ManyToOne of(LearnedFabric fabric) {
        List<Link> ports = fabric.links().stream()
                .filter(port -> port.isPort()
                        && (port.traffic().onlySends() || port.traffic().onlyReceives())
                        && port.nodes().get(0).isReporting())
                .toList();
        List<Link> senders =
                ports.stream().filter(port -> port.traffic().onlySends()).toList();
        List<Link> receivers =
                ports.stream().filter(port -> port.traffic().onlyReceives()).toList();
        return !receivers.isEmpty() && speedBps(senders) > LEAST_FAN_IN * speedBps(receivers)
                ? new ManyToOne(senders, receivers)
                : new ManyToOne(List.of(), List.of());
    }

    boolean holdsBack(Link port) {
        return !senders.isEmpty() && port.traffic().onlySends();
    }

    private static double speedBps(List<Link> ports) {
        return ports.stream().mapToDouble(Link::speedBps).sum();
    }
}
