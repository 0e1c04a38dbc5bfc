package io.fabrictwin.twin.topology;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Some of a leaf's links to the fabric, and how many of them, or of their elements, it could do without. */
public final class Uplinks {
    /** Speeds are rounded, so a capacity this close to the demand still meets it. */
    public static final double ROUNDING = 0.999;

    private final double[] linksBps;
    private final double[] elementsBps;
    private final double totalBps;

    Uplinks(Node leaf, List<Link> links) {
        linksBps = links.stream().mapToDouble(Link::speedBps).sorted().toArray();
        Map<String, Double> byElement = new HashMap<>();
        for (Link link : links) {
            Node element = link.across(leaf);
            byElement.merge(
                    element == null ? link.subject().toString() : element.name(),
                    (double) link.speedBps(),
                    Double::sum);
        }
        elementsBps =
                byElement.values().stream().mapToDouble(bps -> bps).sorted().toArray();
        totalBps = linksBps.length > 0 && linksBps[0] == 0
                ? Double.NaN
                : Arrays.stream(linksBps).sum();
    }

    /** NaN where a link's speed is not known. */
    public double totalBps() {
        return totalBps;
    }

    public int links() {
        return linksBps.length;
    }

    public int spareLinks(double demandBps) {
        return spare(linksBps, demandBps);
    }

    public int spareElements(double demandBps) {
        return spare(elementsBps, demandBps);
    }

    /** The largest are lost first, and the last is never spare. */
    private int spare(double[] partsBps, double demandBps) {
        double leftBps = totalBps;
        int spare = 0;
        for (int part = partsBps.length - 1; part > 0 && leftBps - partsBps[part] >= ROUNDING * demandBps; part--) {
            leftBps -= partsBps[part];
            spare++;
        }
        return spare;
    }
}
