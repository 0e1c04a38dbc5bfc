package io.fabrictwin.twin.senders;

import java.util.Map;

/**
 * A leaf's ports over about the time that a watermark covers.
 *
 * @param ports by name, in the order of the leaf's table
 * @param uplinkShare the share of its ports' bursts that its links carry
 * @param untilNs when it no longer stands, unless the leaf reports again
 */
public record LeafTraffic(
        Map<String, PortTraffic> ports, LeafLinks links, double uplinkShare, double downlinkShare, long untilNs) {}
