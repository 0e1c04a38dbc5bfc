package io.fabrictwin.benchmarks.pipeline;

import io.fabrictwin.emulator.cells.Simulation;
import io.fabrictwin.emulator.scenario.Placement;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.emulator.topology.Shape;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The counters of leaves like ddc-4608's, with 2% of their cables down. Jobs of 32 ports, each with a load and a period of its
 * own, are scattered over them: rings, and every eighth an all-to-all. It models no queue, and so costs little at any size.
 */
final class IrregularFabric {
    private static final String COLLECTOR = "benchmark";
    private static final double CABLES_DOWN = 0.02;
    private static final int RANKS = 32;
    private static final long PERIOD_NS = 10_000_000_000L;

    private final Topology topology;
    private final boolean withVoqs;
    private final BitSet down = new BitSet();
    private final List<Flow> flows = new ArrayList<>();

    /** So many bytes from one port to another, in each period of its job. */
    private record Flow(int from, int to, long bytes, long periodNs) {}

    IrregularFabric(int leaves, boolean withVoqs) {
        this.withVoqs = withVoqs;
        Random random = new Random(leaves);
        Shape like = Preset.DDC_4608.shape();
        topology = new Topology(new Shape(
                        1, leaves, like.portsPerLeaf(), like.portSpeedBps(), like.elements(), 1, 0, like.linkSpeedBps())
                .wiring());
        IntStream.range(0, topology.ends() / 2).forEach(cable -> down.set(cable, random.nextDouble() < CABLES_DOWN));
        List<Integer> ports = Placement.RANDOM.place(topology, topology.ports() * 9 / 10, new BitSet(), 1);
        for (int first = 0; first + RANKS <= ports.size(); first += RANKS) {
            long periodNs = random.nextLong(PERIOD_NS / 20, PERIOD_NS / 5);
            double bytes = random.nextDouble(0.1, 0.5) * periodNs * like.portSpeedBps() / 8e9;
            int peers = first / RANKS % 8 == 7 ? RANKS - 1 : 1;
            for (int rank = 0; rank < RANKS; rank++) {
                for (int peer = 1; peer <= peers; peer++) {
                    flows.add(new Flow(
                            ports.get(first + rank),
                            ports.get(first + (rank + peer) % RANKS),
                            (long) (bytes / peers),
                            periodNs));
                }
            }
        }
    }

    Queue<Telemetry> records(int samples) {
        Queue<Telemetry> records = new ArrayDeque<>();
        for (int sample = 0; sample < samples; sample++) {
            long nowNs = Simulation.EPOCH_NS + sample * PERIOD_NS;
            records.add(Tick.regular(COLLECTOR, nowNs, PERIOD_NS));
            sample(nowNs + 1, records);
        }
        records.add(new Tick(COLLECTOR, Simulation.EPOCH_NS + samples * PERIOD_NS, PERIOD_NS, Tick.Type.END));
        return records;
    }

    private void sample(long nowNs, Queue<Telemetry> records) {
        long[] inBytes = new long[topology.ports()];
        long[] outBytes = new long[topology.ports()];
        long[] upBytes = new long[topology.leaves()];
        long[] downBytes = new long[topology.leaves()];
        List<Map<Integer, Long>> voqs = Stream.<Map<Integer, Long>>generate(TreeMap::new)
                .limit(topology.devices())
                .toList();
        for (Flow flow : flows) {
            long bytes = (nowNs - Simulation.EPOCH_NS) / flow.periodNs() * flow.bytes();
            inBytes[flow.from()] += bytes;
            outBytes[flow.to()] += bytes;
            voqs.get(topology.leafOf(flow.from())).merge(flow.to(), bytes, Long::sum);
            if (topology.leafOf(flow.from()) != topology.leafOf(flow.to())) {
                upBytes[topology.leafOf(flow.from())] += bytes;
                downBytes[topology.leafOf(flow.to())] += bytes;
            }
        }
        long[] sentBytes = new long[topology.ends()];
        for (int leaf = 0; leaf < topology.leaves(); leaf++) {
            int[] live = Arrays.stream(topology.endsOf(leaf))
                    .filter(end -> !down.get(Topology.cableOf(end)))
                    .toArray();
            for (int end : live) {
                sentBytes[end] = upBytes[leaf] / live.length;
                sentBytes[Topology.peerOf(end)] = downBytes[leaf] / live.length;
            }
        }
        for (int device = 0; device < topology.devices(); device++) {
            FrameBuilder frame = new FrameBuilder(topology.deviceName(device));
            frame.put(Kind.DEVICE, "", nowNs, Metric.ROLE, topology.role(device).label());
            for (int port = topology.firstPort(device); port < topology.firstPort(device + 1); port++) {
                count(
                        frame,
                        Kind.PORT,
                        topology.portName(port),
                        nowNs,
                        topology.portSpeedBps(port),
                        inBytes[port],
                        outBytes[port]);
            }
            for (int end : topology.endsOf(device)) {
                frame.put(
                        Kind.LINK,
                        topology.endName(end),
                        nowNs,
                        Metric.PEER,
                        topology.endpoint(Topology.peerOf(end)).toString());
                frame.put(Kind.LINK, topology.endName(end), nowNs, Metric.UP, down.get(Topology.cableOf(end)) ? 0 : 1);
                count(
                        frame,
                        Kind.LINK,
                        topology.endName(end),
                        nowNs,
                        topology.linkSpeedBps(end),
                        sentBytes[Topology.peerOf(end)],
                        sentBytes[end]);
            }
            if (withVoqs) {
                voqs.get(device)
                        .forEach((port, bytes) -> frame.put(
                                Kind.VOQ,
                                new VoqName(topology.deviceName(topology.leafOf(port)), topology.portName(port), "0")
                                        .toString(),
                                nowNs,
                                Metric.OUT_BYTES,
                                bytes));
            }
            records.add(frame.build(COLLECTOR, nowNs));
        }
    }

    private static void count(
            FrameBuilder frame, Kind kind, String name, long nowNs, long speedBps, long inBytes, long outBytes) {
        frame.put(kind, name, nowNs, Metric.SPEED_BPS, speedBps);
        frame.put(kind, name, nowNs, Metric.IN_BYTES, inBytes);
        frame.put(kind, name, nowNs, Metric.OUT_BYTES, outBytes);
    }
}
