package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Hardware;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/** A device's ends of its fabric links. */
final class DeviceLinks {
    final Counters counters;

    private final Topology topology;
    private final Traffic traffic;
    private final int[] ends;
    private final String[] peers;
    private final LineErrors[] errors;
    private final double cellsPerByte;

    DeviceLinks(Topology topology, Hardware hardware, Traffic traffic, int device, RandomGenerator random) {
        this.topology = topology;
        this.traffic = traffic;
        ends = topology.endsOf(device);
        counters = new Counters(Kind.LINK, ends.length);
        cellsPerByte = hardware.packing()
                ? 1.0 / hardware.cellBytes()
                : Math.ceil((double) hardware.packetBytes() / hardware.cellBytes()) / hardware.packetBytes();
        peers = Arrays.stream(ends)
                .mapToObj(end -> topology.endpoint(Topology.peerOf(end)).toString())
                .toArray(String[]::new);
        errors = Arrays.stream(ends)
                .mapToObj(end -> new LineErrors(random, bytesPerNs(end) * cellsPerByte))
                .toArray(LineErrors[]::new);
    }

    int count() {
        return ends.length;
    }

    void suffer(Fault fault) {
        for (int row = 0; row < ends.length; row++) {
            if (ends[row] == fault.part().index()) {
                errors[row].suffer(fault);
            }
        }
    }

    void update(Interval interval) {
        Condition condition = traffic.condition();
        for (int row = 0; row < ends.length; row++) {
            int end = ends[row];
            if (condition.linkIsUp(end)) {
                double sent = condition.carries(end) ? carried(interval, end) : 0;
                double arriving = condition.carries(end) ? carried(interval, Topology.peerOf(end)) : 0;
                double received = arriving * (1 - errors[row].count(interval, arriving * cellsPerByte, counters, row));
                counters.add(Metric.OUT_BYTES, row, sent);
                counters.add(Metric.OUT_CELLS, row, sent * cellsPerByte);
                counters.add(Metric.IN_BYTES, row, received);
                counters.add(Metric.IN_CELLS, row, received * cellsPerByte);
            }
        }
    }

    void countFlaps(Condition before, Condition after) {
        for (int row = 0; row < ends.length; row++) {
            counters.add(Metric.FLAPS, row, before.linkIsUp(ends[row]) && !after.linkIsUp(ends[row]) ? 1 : 0);
        }
    }

    void write(int row, long timeNs, FrameBuilder frame) {
        int end = ends[row];
        String name = topology.endName(end);
        frame.put(Kind.LINK, name, timeNs, Metric.PEER, peers[row])
                .put(Kind.LINK, name, timeNs, Metric.UP, traffic.condition().linkIsUp(end) ? 1 : 0)
                .put(
                        Kind.LINK,
                        name,
                        timeNs,
                        Metric.ISOLATED,
                        traffic.condition().isIsolated(end) ? 1 : 0)
                .put(
                        Kind.LINK,
                        name,
                        timeNs,
                        Metric.ENABLED,
                        traffic.condition().linkIsEnabled(end) ? 1 : 0)
                .put(Kind.LINK, name, timeNs, Metric.SPEED_BPS, topology.linkSpeedBps(end));
        counters.write(row, name, timeNs, frame);
    }

    private double carried(Interval interval, int end) {
        int bundle = traffic.bundles().of(end);
        double bytes = 0;
        for (Interval.Run run : interval.runs()) {
            bytes += run.progress() * run.transfer().plan().bundleBytes[bundle];
        }
        return bytes * bytesPerNs(end) / traffic.bundles().liveBytesPerNs(bundle);
    }

    private double bytesPerNs(int end) {
        return Bundles.bytesPerNs(topology.linkSpeedBps(end));
    }
}
