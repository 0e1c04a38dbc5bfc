package io.fabrictwin.twin.senders;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The ports that fill one VOQ, as far as their rates tell. What is not known is NaN.
 *
 * @param ports how many they are; where they are not dedicated, how many may be among them
 * @param dedicated whether they send to no other VOQ
 * @param portBps the mean rate of one of them, to all its destinations
 * @param paused the share of them that pause their hosts
 * @param groupBps the rate of the fastest port in the group of equal ones that they are among
 */
public record VoqIngressPorts(
        int ports, boolean dedicated, double portBps, double portSpeedBps, double paused, double groupBps) {
    /** The group of the ports whose rates match no VOQs'. */
    static final double NO_GROUP = 0;

    /** A port's counter and a VOQ's differ by what was queued at the two samples. */
    private static final double SAME_RATE = 1.04;

    /** Where a box refreshes the two at different times, they may differ by this much. */
    private static final double NEAR_RATE = 1.25;

    /**
     * Finds each VOQ's feed. No counter names it, but bytes are conserved: where some ports have one rate, and some VOQs
     * have whole multiples of it that add up to those ports, the ports are dedicated to them. The other ports may each
     * feed any of the other VOQs.
     *
     * @param wary where no watermark can bear out a queue, doubtful rates are read as the fewest senders
     */
    static VoqIngressPorts[] match(List<PortReading> ports, double[] voqBps, boolean wary) {
        List<PortReading> sending = ports.stream()
                .filter(port -> port.inBps() > Demand.IDLE_LOAD * port.speedBps())
                .sorted(Comparator.comparingDouble(port -> -port.inBps()))
                .toList();
        VoqIngressPorts[] feeds = new VoqIngressPorts[voqBps.length];
        double excess = wary ? excess(ports, voqBps) : 1;
        List<PortReading> rest = new ArrayList<>();
        List<PortReading> rivals = wary ? rest : List.of();
        for (int from = 0, to = 0; from < sending.size(); from = to) {
            while (to < sending.size()
                    && SAME_RATE * sending.get(to).inBps() >= sending.get(from).inBps()) {
                to++;
            }
            if (!dedicate(sending.subList(from, to), voqBps, excess, rivals, feeds)) {
                rest.addAll(sending.subList(from, to));
            }
        }
        long unmatched = IntStream.range(0, feeds.length)
                .filter(voq -> feeds[voq] == null && voqBps[voq] > 0)
                .count();
        VoqIngressPorts any = rest.isEmpty()
                ? new VoqIngressPorts(ports.size(), false, Double.NaN, Double.NaN, Double.NaN, NO_GROUP)
                : of(rest).faster(excess);
        for (int voq = 0; voq < feeds.length; voq++) {
            if (feeds[voq] == null) {
                boolean oneEach = voqBps[voq] > any.portBps / 2 && unmatched <= rest.size();
                long count = Math.min(
                        rest.size() - unmatched + 1,
                        oneCouldFeed(rivals, voqBps[voq] / excess) ? 1 : Math.round(voqBps[voq] / any.portBps));
                feeds[voq] = oneEach ? any.dedicating((int) Math.max(1, count), voqBps[voq], NO_GROUP) : any;
            }
        }
        return feeds;
    }

    /** VOQs cannot send far more than the ports take in, so where they seem to, their counters cover a busier time. */
    private static double excess(List<PortReading> ports, double[] voqBps) {
        double inBps = ports.stream().mapToDouble(PortReading::inBps).sum();
        double excess = Arrays.stream(voqBps).filter(bps -> bps > 0).sum() / inBps;
        return inBps > 0 && excess > NEAR_RATE ? excess : 1;
    }

    private static boolean oneCouldFeed(List<PortReading> unmatched, double voqBps) {
        return unmatched.stream()
                .anyMatch(port -> port.inBps() < NEAR_RATE * voqBps && voqBps < NEAR_RATE * port.inBps());
    }

    private static boolean dedicate(
            List<PortReading> group,
            double[] voqBps,
            double excess,
            List<PortReading> unmatched,
            VoqIngressPorts[] feeds) {
        VoqIngressPorts all = of(group);
        int[] counts = new int[voqBps.length];
        int total = 0;
        for (int voq = 0; voq < voqBps.length; voq++) {
            double multiple = voqBps[voq] / excess / all.portBps;
            long whole = Math.round(multiple);
            if (feeds[voq] == null
                    && whole >= 1
                    && whole <= all.ports
                    && Math.abs(multiple / whole - 1) < SAME_RATE - 1
                    && (whole == 1 || !oneCouldFeed(unmatched, voqBps[voq] / excess))) {
                counts[voq] = (int) whole;
                total += counts[voq];
            }
        }
        for (int voq = 0; voq < voqBps.length && total == all.ports; voq++) {
            if (counts[voq] > 0) {
                feeds[voq] =
                        all.dedicating(counts[voq], voqBps[voq], group.get(0).inBps());
            }
        }
        return total == all.ports;
    }

    private static VoqIngressPorts of(List<PortReading> ports) {
        double bps = 0;
        double squares = 0;
        double speedBps = 0;
        double paused = 0;
        for (PortReading port : ports) {
            bps += port.inBps();
            squares += port.inBps() * port.inBps();
            speedBps = Math.max(speedBps, port.speedBps());
            paused += Math.signum(port.pfcOutPerS());
        }
        // The rate of the port that a byte is likeliest to come from, so that near-idle ports count for little.
        return new VoqIngressPorts(ports.size(), false, squares / bps, speedBps, paused / ports.size(), NO_GROUP);
    }

    private VoqIngressPorts faster(double factor) {
        return new VoqIngressPorts(ports, dedicated, factor * portBps, portSpeedBps, paused, groupBps);
    }

    private VoqIngressPorts dedicating(int count, double voqBps, double fastestBps) {
        return new VoqIngressPorts(count, true, voqBps / count, portSpeedBps, paused, fastestBps);
    }

    static boolean isInGroup(PortReading port, double groupBps) {
        return port.inBps() <= groupBps && SAME_RATE * port.inBps() >= groupBps;
    }

    /** The share of the time for which one of them sends. */
    public double load() {
        return portBps / portSpeedBps;
    }
}
