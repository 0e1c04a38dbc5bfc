package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Hardware;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/** A leaf's ports to its hosts. */
final class DevicePorts {
    /** A pause lasts at most 65,535 quanta of 64 bytes, and is renewed halfway through. */
    private static final double BYTES_PER_PAUSE_FRAME = 65_535 * 64 / 2.0;

    final Counters counters;

    private final Topology topology;
    private final Traffic traffic;
    private final int first;
    private final int cellBytes;
    private final LineErrors[] errors;
    /** What has left the VOQs or still waits in them, less what {@code in_bytes} has counted. */
    private final double[] uncountedBytes;

    private final double[] queuedBytes;

    /** For how long each port has paused its host since the last {@link #update}. */
    private final double[] pausingNs;

    DevicePorts(Topology topology, Hardware hardware, Traffic traffic, int device, RandomGenerator random) {
        this.topology = topology;
        this.traffic = traffic;
        first = topology.firstPort(device);
        cellBytes = hardware.cellBytes();
        int ports = topology.portCount(device);
        counters = new Counters(Kind.PORT, ports);
        errors = new LineErrors[ports];
        Arrays.setAll(errors, row -> new LineErrors(random, bytesPerNs(first + row) / cellBytes));
        uncountedBytes = new double[ports];
        queuedBytes = new double[ports];
        pausingNs = new double[ports];
    }

    int count() {
        return errors.length;
    }

    int row(int port) {
        return port - first;
    }

    void suffer(Fault fault) {
        errors[fault.part().index() - first].suffer(fault);
    }

    /** Notes bytes that a port received and the watchdog then deleted. */
    void addDropped(int port, double bytes) {
        uncountedBytes[port - first] += bytes;
    }

    /** Notes bytes of a port that now wait in a VOQ. They are noted anew before each {@link #update}. */
    void addQueued(int port, double bytes) {
        queuedBytes[port - first] += bytes;
        uncountedBytes[port - first] += bytes;
    }

    void forgetQueued() {
        for (int row = 0; row < count(); row++) {
            uncountedBytes[row] -= queuedBytes[row];
            queuedBytes[row] = 0;
        }
    }

    void pauseHost(int port, double pausedNs) {
        if (traffic.condition().portIsUp(port)) {
            pausingNs[port - first] += pausedNs;
        }
    }

    void update(Interval interval) {
        for (int row = 0; row < count(); row++) {
            if (traffic.condition().portIsUp(first + row)) {
                update(interval, row, first + row);
            }
        }
    }

    /** The PFC watchdog only counts a host that has stopped, as one does whose action is to alert. */
    void countEvents(Condition before, Condition after) {
        for (int row = 0; row < count(); row++) {
            boolean stalls = before.acceptedShare(first + row) > 0 && after.acceptedShare(first + row) == 0;
            counters.add(Metric.PFC_WATCHDOG_EVENTS, row, stalls ? 1 : 0);
            counters.add(Metric.FLAPS, row, before.portIsUp(first + row) && !after.portIsUp(first + row) ? 1 : 0);
        }
    }

    void write(int row, long timeNs, Watermarks peaks, FrameBuilder frame) {
        String name = topology.portName(first + row);
        frame.put(Kind.PORT, name, timeNs, Metric.UP, traffic.condition().portIsUp(first + row) ? 1 : 0)
                .put(
                        Kind.PORT,
                        name,
                        timeNs,
                        Metric.ENABLED,
                        traffic.condition().portIsEnabled(first + row) ? 1 : 0)
                .put(Kind.PORT, name, timeNs, Metric.SPEED_BPS, topology.portSpeedBps(first + row))
                .put(
                        Kind.PORT,
                        name,
                        timeNs,
                        Metric.INGRESS_PEAK_BYTES,
                        Watermarks.take(peaks.ingressBytes, row, queuedBytes[row]));
        if (topology.hosts().count() > 0 && traffic.condition().portIsUp(first + row)) {
            frame.put(
                    Kind.PORT,
                    name,
                    timeNs,
                    Metric.PEER,
                    topology.hosts().neighbour(first + row).toString());
        }
        counters.write(row, name, timeNs, frame);
    }

    private void update(Interval interval, int row, int port) {
        double forwarded = 0;
        double sent = 0;
        for (Interval.Run run : interval.runs()) {
            forwarded += run.progress() * run.transfer().plan().portInBytes[port];
            sent += run.progress() * run.transfer().plan().portOutBytes[port];
        }
        // A queue that shrinks at a change of pace must not make the counter run backward.
        double received = Math.max(0, uncountedBytes[row] + forwarded);
        uncountedBytes[row] += forwarded - received;
        errors[row].count(interval, received / cellBytes, counters, row);
        counters.add(Metric.IN_BYTES, row, received);
        counters.add(Metric.OUT_BYTES, row, sent);
        double accepted = traffic.condition().acceptedShare(port);
        double pausedNs = accepted == 0 ? interval.elapsedNs() : sent / bytesPerNs(port) * (1 / accepted - 1);
        counters.add(Metric.PFC_IN_FRAMES, row, pauseFrames(port, pausedNs));
        counters.add(Metric.PFC_IN_NS, row, pausedNs);

        // Two transfers may hold one host back at the same time.
        double pausingHostNs = Math.min(pausingNs[row], interval.elapsedNs());
        pausingNs[row] = 0;
        counters.add(Metric.PFC_OUT_FRAMES, row, pauseFrames(port, pausingHostNs));
        counters.add(Metric.PFC_OUT_NS, row, pausingHostNs);
    }

    private double pauseFrames(int port, double pausedNs) {
        return pausedNs * bytesPerNs(port) / BYTES_PER_PAUSE_FRAME;
    }

    private double bytesPerNs(int port) {
        return Bundles.bytesPerNs(topology.portSpeedBps(port));
    }
}
