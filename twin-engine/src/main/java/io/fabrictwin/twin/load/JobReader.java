package io.fabrictwin.twin.load;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.twin.load.Block.Leaf;
import io.fabrictwin.twin.load.Block.Port;
import io.fabrictwin.twin.load.Block.Voq;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Measures one job: its volumes, its duty and period, and the evidence on its bursts. */
final class JobReader {
    /** The evidence comes from at most this many ports, spread over the job. */
    private static final int MOST_WITNESSES = 32;

    /** A port has one source where that leaf sends it this share of its bytes. */
    private static final double NEARLY_ALL = 0.9;

    private final List<Port> ports;
    private final double baseNs;
    private final double bytesPerCell;
    private final Map<String, Part> parts = new TreeMap<>();

    /** One leaf's part. A time is the share of the time that a port needs at line rate. */
    private static final class Part {
        final Leaf leaf;
        final List<Port> ports = new ArrayList<>();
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

    JobReader(List<Port> ports, double baseNs, double bytesPerCell) {
        this.bytesPerCell = bytesPerCell;
        this.ports = ports;
        this.baseNs = baseNs;
    }

    Job read() {
        for (Port port : ports) {
            Part part = part(port.leaf);
            part.ports.add(port);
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
        double periodS = JobPeriodEstimator.periodS(ports, Math.max(sending, receiving));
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
                ports.stream().map(this::load).toList(),
                duty,
                periodS,
                Math.max(1, heldDuty / duty),
                paused,
                volumes,
                seesVoqs ? parts.values().stream().map(this::share).toList() : sharesByLinks(),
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

    private Job.PortLoad load(Port port) {
        double queuedBps = port.queuedBps();
        return new Job.PortLoad(
                port.speedBps,
                port.meanInBps() * part(port.leaf).evenUp,
                receivingTime(port) * port.speedBps,
                port.unpausedShare,
                port.voqs.stream()
                        .filter(voq -> voq.meanBps() > NEARLY_ALL * queuedBps)
                        .map(voq -> voq.from.name)
                        .findFirst()
                        .orElse(""));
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
        double receiving =
                part.ports.stream().mapToDouble(this::receivingTime).max().orElse(0);
        double upTime = Math.max(part.sendingTime * part.evenUp, part.upTimes / part.upBps);
        double downTime = Math.max(receiving, part.downTimes / part.downBps);
        return new Job.Share(
                part.leaf.name,
                part.upBps,
                part.downBps,
                part.upBps > 0 ? part.upBps / upTime : 0,
                part.downBps > 0 ? part.downBps / downTime : 0,
                part.outBps,
                rush(part),
                true);
    }

    private Job.Rush rush(Part part) {
        double time = part.downTimes / part.downBps;
        double allBps = 0;
        double earlyBps = 0;
        double lineBps = 0;
        for (Port port : part.ports) {
            allBps += port.speedBps * receivingTime(port);
            earlyBps += port.speedBps * Math.min(1, receivingTime(port) / time);
            lineBps += receivingTime(port) > 0 ? port.speedBps : 0;
        }
        return time > 0 && allBps > 0
                ? new Job.Rush(
                        lineBps * part.downBps / allBps,
                        time * earlyBps / lineBps,
                        part.ports.stream()
                                .mapToDouble(this::receivingTime)
                                .max()
                                .orElse(0))
                : Job.Rush.NONE;
    }

    /** With no VOQ to name the far end, it is any of the job's ports, by their bytes. */
    private List<Job.Share> sharesByLinks() {
        double farSending = typicalTime(Port::meanInBps);
        double farReceiving = ports.stream()
                .filter(port -> port.meanOutBps() > 10 * port.meanInBps())
                .mapToDouble(this::receivingTime)
                .reduce(typicalTime(Port::meanOutBps), Math::min);
        return parts.values().stream()
                .map(part -> shareByLinks(part, farSending, farReceiving))
                .toList();
    }

    /** The share of the time for which a byte's port is busy, as the mean over all bytes. */
    private double typicalTime(ToDoubleFunction<Port> rate) {
        double bps = ports.stream().mapToDouble(rate).sum();
        return bps > 0
                ? ports.stream()
                                .mapToDouble(port -> Math.pow(rate.applyAsDouble(port), 2) / port.speedBps)
                                .sum()
                        / bps
                : 0;
    }

    /** Link counters tell how much of a leaf's traffic crosses the fabric, but not whose. Without them, all does. */
    private Job.Share shareByLinks(Part part, double farSending, double farReceiving) {
        Leaf leaf = part.leaf;
        double inBps = leaf.ports.values().stream().mapToDouble(Port::meanInBps).sum();
        double outBps =
                leaf.ports.values().stream().mapToDouble(Port::meanOutBps).sum();
        double linksOutBps = leaf.links.outBps(leaf.seconds, bytesPerCell);
        double linksInBps = leaf.links.inBps(leaf.seconds, bytesPerCell);
        double upBps = linksOutBps < inBps ? linksOutBps : inBps;
        double downBps = linksInBps < outBps ? linksInBps : outBps;
        part.upBps = inBps > 0 ? part.evenUp * part.inBps * upBps / inBps : 0;
        part.downBps = outBps > 0 ? part.evenUp * part.outBps * downBps / outBps : 0;
        part.downTimes = part.downBps * farSending;
        return new Job.Share(
                leaf.name,
                part.upBps,
                part.downBps,
                part.inBps > 0
                        ? Math.min(part.inBps, upBps) / Math.max(part.sendingTime, farReceiving / part.evenUp)
                        : 0,
                part.outBps > 0
                        ? Math.min(part.outBps, downBps) / Math.max(part.receivingTime, farSending / part.evenUp)
                        : 0,
                part.outBps,
                rush(part),
                !Double.isNaN(linksOutBps));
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
        return new JobBurstEvidence(witnesses, baseNs, sendingTime, portsPerVoq).bursts();
    }
}
