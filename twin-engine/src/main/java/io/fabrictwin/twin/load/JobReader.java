package io.fabrictwin.twin.load;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.twin.load.Block.Leaf;
import io.fabrictwin.twin.load.Block.Port;
import io.fabrictwin.twin.load.Block.Voq;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Measures one job: its volumes, its duty and period, and the evidence on its bursts. */
final class JobReader {
    /** The evidence comes from at most this many ports, spread over the job. */
    private static final int MOST_WITNESSES = 32;

    private final List<Port> ports;
    private final double baseNs;
    private final Map<String, Part> parts = new TreeMap<>();

    /** One leaf's part. A time is the share of the time that a port needs at line rate. */
    private static final class Part {
        final Leaf leaf;
        double sendingTime;
        double receivingTime;
        double inBps;
        double outBps;

        /** Makes up for the burst that its first or last sample cut off. */
        double evenUp = 1;

        double upBps;
        double downBps;

        /** The times of the ports at the far end, weighted by the bytes to or from them. */
        double upTimes;

        double downTimes;

        Part(Leaf leaf) {
            this.leaf = leaf;
        }
    }

    JobReader(List<Port> ports, double baseNs) {
        this.ports = ports;
        this.baseNs = baseNs;
    }

    Job read() {
        for (Port port : ports) {
            Part part = part(port.leaf);
            part.inBps += port.meanInBps();
            part.outBps += port.meanOutBps();
            part.sendingTime = Math.max(part.sendingTime, port.meanInBps() / port.speedBps);
            part.receivingTime = Math.max(part.receivingTime, port.meanOutBps() / port.speedBps);
        }
        double sending = parts.values().stream()
                .mapToDouble(part -> part.sendingTime)
                .max()
                .orElse(0);
        double receiving = parts.values().stream()
                .mapToDouble(part -> part.receivingTime)
                .max()
                .orElse(0);
        double periodS = Rhythm.periodS(ports, Math.max(sending, receiving));
        boolean seesVoqs = ports.stream().anyMatch(port -> !port.voqs.isEmpty());
        for (Part part : parts.values()) {
            double own = seesVoqs ? part.sendingTime : Math.max(part.sendingTime, part.receivingTime);
            double most = seesVoqs ? sending : Math.max(sending, receiving);
            double cutOff = Math.min(0.25, 0.005 + (periodS > 0 ? 2 * periodS / part.leaf.seconds.sum() : 0));
            part.evenUp = own > (1 - cutOff) * most ? most / own : 1;
        }
        double duty = sending;
        double heldDuty = 0;
        for (Port port : ports) {
            duty = Math.max(duty, receivingTime(port));
            heldDuty = Math.max(heldDuty, receivingTime(port) / port.unpausedShare);
        }
        List<Job.Volume> volumes = volumes();
        boolean paused = ports.stream().anyMatch(port -> port.pausingWindows > 1);
        return new Job(
                ports.stream()
                        .map(port -> new Endpoint(port.leaf.name, port.name))
                        .toList(),
                duty,
                periodS,
                Math.max(1, heldDuty / duty),
                paused,
                volumes,
                parts.values().stream()
                        .map(part -> seesVoqs ? share(part) : shareByLinks(part))
                        .toList(),
                bursts(sending));
    }

    private Part part(Leaf leaf) {
        return parts.computeIfAbsent(leaf.name, name -> new Part(leaf));
    }

    private double receivingTime(Port port) {
        double bps = port.voqs.isEmpty() ? port.meanOutBps() : 0;
        for (Voq voq : port.voqs) {
            bps += voq.meanBps() * part(voq.from).evenUp;
        }
        return bps / port.speedBps;
    }

    private List<Job.Volume> volumes() {
        Map<String, Map<String, Double>> matrix = new TreeMap<>();
        for (Port port : ports) {
            Part to = part(port.leaf);
            double time = receivingTime(port);
            for (Voq voq : port.voqs) {
                Part from = part(voq.from);
                double bps = voq.meanBps() * from.evenUp;
                matrix.computeIfAbsent(voq.from.name, name -> new TreeMap<>()).merge(port.leaf.name, bps, Double::sum);
                if (!from.equals(to)) {
                    from.upBps += bps;
                    from.upTimes += bps * time;
                    to.downBps += bps;
                    to.downTimes += bps * from.sendingTime * from.evenUp;
                }
            }
        }
        List<Job.Volume> volumes = new ArrayList<>();
        matrix.forEach((from, row) -> row.forEach((to, bps) -> volumes.add(new Job.Volume(from, to, bps))));
        volumes.removeIf(volume -> volume.bps() == 0);
        return volumes;
    }

    /** A leaf's burst lasts at least as long as its own ports need, and as those at the far end do. */
    private Job.Share share(Part part) {
        double receiving = ports.stream()
                .filter(port -> port.leaf.equals(part.leaf))
                .mapToDouble(this::receivingTime)
                .max()
                .orElse(0);
        double upTime = Math.max(part.sendingTime * part.evenUp, part.upTimes / part.upBps);
        double downTime = Math.max(receiving, part.downTimes / part.downBps);
        return new Job.Share(
                part.leaf.name,
                part.upBps,
                part.downBps,
                part.upBps > 0 ? part.upBps / upTime : 0,
                part.downBps > 0 ? part.downBps / downTime : 0,
                part.outBps,
                rush(part));
    }

    private Job.Rush rush(Part part) {
        double time = part.downTimes / part.downBps;
        double allBps = 0;
        double earlyBps = 0;
        double lineBps = 0;
        for (Port port : ports) {
            if (port.leaf.equals(part.leaf)) {
                allBps += port.speedBps * receivingTime(port);
                earlyBps += port.speedBps * Math.min(1, receivingTime(port) / time);
                lineBps += receivingTime(port) > 0 ? port.speedBps : 0;
            }
        }
        return time > 0 && allBps > 0
                ? new Job.Rush(lineBps * part.downBps / allBps, time * earlyBps / lineBps)
                : Job.Rush.NONE;
    }

    /** Link counters tell how much of a leaf's traffic crosses the fabric, but not whose. Without them, all does. */
    private static Job.Share shareByLinks(Part part) {
        Leaf leaf = part.leaf;
        double inBps = leaf.ports.values().stream().mapToDouble(Port::meanInBps).sum();
        double outBps =
                leaf.ports.values().stream().mapToDouble(Port::meanOutBps).sum();
        double upBps = linkBps(leaf, leaf.linksOutBps, inBps);
        double downBps = linkBps(leaf, leaf.linksInBps, outBps);
        return new Job.Share(
                leaf.name,
                inBps > 0 ? part.evenUp * part.inBps * upBps / inBps : 0,
                outBps > 0 ? part.evenUp * part.outBps * downBps / outBps : 0,
                part.inBps > 0 ? Math.min(part.inBps, upBps) / part.sendingTime : 0,
                part.outBps > 0 ? Math.min(part.outBps, downBps) / part.receivingTime : 0,
                part.outBps,
                Job.Rush.NONE);
    }

    private static double linkBps(Leaf leaf, Trace links, double portsBps) {
        Trace counted = new Trace(links.size());
        for (int window = 0; window < links.size(); window++) {
            counted.set(window, links.at(window) >= 0 ? leaf.seconds.at(window) : Double.NaN);
        }
        return counted.sum() > 0 ? Math.min(portsBps, links.mean(counted)) : portsBps;
    }

    private Job.Bursts bursts(double sendingTime) {
        double busiest = ports.stream().mapToDouble(this::receivingTime).max().orElse(0);
        List<Port> busy = ports.stream()
                .filter(port -> receivingTime(port) >= busiest / 2)
                .toList();
        int every = 1 + (busy.size() - 1) / MOST_WITNESSES;
        List<Port> witnesses = IntStream.range(0, busy.size())
                .filter(i -> i % every == 0)
                .mapToObj(busy::get)
                .toList();
        long voqs = ports.stream().mapToLong(port -> port.voqs.size()).sum();
        double portsPerVoq =
                (double) ports.stream().filter(port -> port.meanInBps() > 0).count() / Math.max(1, voqs);
        return new Witnesses(witnesses, baseNs, sendingTime, portsPerVoq).bursts();
    }
}
