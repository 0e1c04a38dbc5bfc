package io.fabrictwin.twin.load;

import io.fabrictwin.twin.bursts.BurstEvidence;
import io.fabrictwin.twin.bursts.PortSample;
import io.fabrictwin.twin.load.Block.Port;
import io.fabrictwin.twin.load.Block.Voq;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Gathers the evidence on a job's bursts from some of its busier ports. */
final class JobBurstEvidence {
    private final List<Port> ports;
    private final double baseNs;
    private final double sendingTime;
    private final double portsPerVoq;
    private final PortSample.@Nullable Trace[] traces;
    private int seen;
    private int queued;
    private int competitors;

    /** {@code sendingTime} is the share of the time for which the job's busiest sender sends. */
    JobBurstEvidence(List<Port> ports, double baseNs, double sendingTime, double portsPerVoq) {
        this.ports = ports;
        this.baseNs = baseNs;
        this.sendingTime = sendingTime;
        this.portsPerVoq = portsPerVoq;
        traces = new PortSample.Trace[ports.size()];
    }

    Job.Bursts bursts() {
        BurstEvidence evidence = new BurstEvidence();
        double seconds = 0;
        int samples = 0;
        Trace intervals = ports.get(0).leaf.seconds;
        for (int window = 0; window < intervals.size(); window++) {
            BurstEvidence one = new BurstEvidence();
            int before = queued;
            for (int port = 0; port < ports.size(); port++) {
                add(port, window, one);
            }
            if (queued > before) {
                evidence.absorb(one);
            }
            seconds += intervals.at(window) > 0 ? intervals.at(window) : 0;
            samples += intervals.at(window) > 0 ? 1 : 0;
        }
        boolean queues = queued > seen / 2;
        return new Job.Bursts(
                ports.size(),
                (int) Math.round(queues ? (double) competitors / queued : mean(port -> port.voqs.size())),
                seen > 0,
                queues ? evidence : null,
                portsPerVoq,
                mean(port -> port.speedBps),
                mean(port -> Math.max(
                        port.meanOutBps(),
                        port.voqs.stream().mapToDouble(Voq::meanBps).sum())),
                seconds / samples);
    }

    private void add(int index, int window, BurstEvidence evidence) {
        Port port = ports.get(index);
        List<Voq> active = port.voqs.stream()
                .filter(voq -> voq.bps.at(window) > 0 && voq.peakBytes.at(window) >= 0)
                .toList();
        double peaks =
                active.stream().mapToDouble(voq -> voq.peakBytes.at(window)).sum();
        double floorBytes = port.speedBps * baseNs / 8e9;
        seen += active.isEmpty() ? 0 : 1;
        if (peaks <= floorBytes) {
            return;
        }
        double typical = active.stream()
                        .mapToDouble(voq -> Math.pow(voq.peakBytes.at(window), 2))
                        .sum()
                / peaks;
        List<Voq> voqs = active.stream()
                .filter(voq -> voq.peakBytes.at(window) >= typical / BurstEvidence.MINOR_PEAK)
                .toList();
        double load = port.voqs.stream().mapToDouble(Voq::meanBps).sum() / port.speedBps;
        PortSample sample = new PortSample(
                voqs.stream().map(voq -> voq.from.name).toList().hashCode(),
                voqs.stream().mapToDouble(voq -> voq.bps.at(window) / 8).toArray(),
                voqs.stream().mapToDouble(voq -> voq.peakBytes.at(window)).toArray(),
                voqs.stream().mapToDouble(voq -> voq.depthBytes.at(window)).toArray(),
                voqs.stream()
                        .mapToDouble(voq -> voq.seconds.at(window))
                        .average()
                        .orElseThrow(),
                port.speedBps / 8,
                floorBytes,
                sendingTime > 0 ? sendingTime / load : 1,
                portsPerVoq >= 1
                        ? portsPerVoq
                        : portsPerVoq * port.voqs.get(0).from.voqs.size(),
                portsPerVoq >= 1);
        evidence.add(sample, traces[index]);
        traces[index] = sample.trace();
        queued++;
        competitors += voqs.size();
    }

    private double mean(ToDoubleFunction<Port> figure) {
        return ports.stream().mapToDouble(figure).average().orElseThrow();
    }
}
