package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.cells.hosts.Hosts;
import io.fabrictwin.emulator.cells.network.Link;
import io.fabrictwin.emulator.cells.network.Port;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import io.fabrictwin.emulator.cells.scheduled.Voq;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.topology.Part;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads one device's counters into frames, as its telemetry agent would. */
final class DeviceAgent {
    private static final long SECOND_NS = 1_000_000_000L;
    private static final long UPTIME_AT_START_NS = 86_400 * SECOND_NS;

    private final SimulationContext context;
    private final Hosts hosts;
    private final Topology topology;
    private final int device;
    private final List<Voq> voqs;
    private final List<Fault> faults;
    private final FrameBuilder builder;

    /** Each counter's value when it was last cleared, in the order of reading. VOQs come last, and are only added. */
    private long[] zeros = new long[0];

    private int counter;
    private boolean clearing;
    private long timeNs;

    DeviceAgent(SimulationContext context, Hosts hosts, int device, List<Voq> voqs) {
        this.context = context;
        this.hosts = hosts;
        this.device = device;
        this.voqs = voqs;
        topology = context.topology;
        Part self = topology.devicePart(device);
        faults = context.scenario.faults().stream()
                .filter(fault -> fault.part().equals(self))
                .toList();
        builder = new FrameBuilder(self.name());
    }

    void start() {
        for (Fault fault : faults) {
            if (fault.type() != Fault.Type.TELEMETRY_OUTAGE) {
                long atNs = fault.type() == Fault.Type.COUNTERS_CLEARED ? fault.atNs() : fault.endNs();
                context.events.at(Picos.of(atNs), nowPs -> frames(atNs, true));
            }
        }
    }

    /** Nothing while the device is down or silent. */
    List<Frame> read(long nowNs) {
        boolean silent =
                faults.stream().anyMatch(fault -> fault.activeAt(nowNs) && fault.type() != Fault.Type.COUNTERS_CLEARED);
        return silent ? List.of() : frames(nowNs, false);
    }

    private List<Frame> frames(long nowNs, boolean clear) {
        counter = 0;
        clearing = clear;
        timeNs = Simulation.EPOCH_NS + nowNs;
        long bootNs = faults.stream()
                .filter(fault -> fault.downAt(fault.atNs()) && fault.endNs() <= nowNs)
                .mapToLong(Fault::endNs)
                .max()
                .orElse(-UPTIME_AT_START_NS);
        builder.put(Kind.DEVICE, "", timeNs, Metric.ROLE, topology.role(device).label());
        builder.put(Kind.DEVICE, "", timeNs, Metric.UPTIME_S, (nowNs - bootNs) / SECOND_NS);
        for (int i = 0; i < topology.portCount(device); i++) {
            readPort(context.ports[topology.firstPort(device) + i], nowNs);
        }
        Arrays.stream(topology.endsOf(device)).forEach(this::readLink);
        List<Frame> frames = new ArrayList<>();
        for (Voq voq : voqs) {
            if (builder.isFull()) {
                frames.add(builder.build(Simulation.COLLECTOR, timeNs));
            }
            readVoq(voq);
        }
        frames.add(builder.build(Simulation.COLLECTOR, timeNs));
        return frames;
    }

    private void readPort(Port port, long nowNs) {
        String name = topology.portName(port.id);
        builder.put(Kind.PORT, name, timeNs, Metric.UP, port.up ? 1 : 0);
        builder.put(Kind.PORT, name, timeNs, Metric.SPEED_BPS, topology.portSpeedBps(port.id));
        count(Kind.PORT, name, Metric.IN_BYTES, port.inBytes);
        count(Kind.PORT, name, Metric.OUT_BYTES, port.outBytes);
        count(Kind.PORT, name, Metric.PFC_IN_FRAMES, (long) port.pfcInFrames + FaultInjector.stallFrames(port, nowNs));
        count(Kind.PORT, name, Metric.PFC_OUT_FRAMES, port.pfcOutFrames);
        count(
                Kind.PORT,
                name,
                Metric.PFC_IN_NS,
                Picos.toNs(port.pausedByHostPs) + FaultInjector.stalledNs(port, nowNs));
        count(Kind.PORT, name, Metric.PFC_OUT_NS, Picos.toNs(hosts.pausedPs(port, Picos.of(nowNs))));
        if (context.scenario.transport() == Transport.SCHEDULED) {
            builder.put(Kind.PORT, name, timeNs, Metric.INGRESS_PEAK_BYTES, port.peakHeldBytes);
            port.peakHeldBytes = port.heldBytes;
        }
        countErrors(Kind.PORT, name, port.flaps, port.crcErrors, port.correctedErrors);
    }

    private void readLink(int end) {
        String name = topology.endName(end);
        Link out = context.graph.from(end);
        Link in = context.graph.reverse(out);
        builder.put(
                Kind.LINK,
                name,
                timeNs,
                Metric.PEER,
                topology.endpoint(Topology.peerOf(end)).toString());
        builder.put(Kind.LINK, name, timeNs, Metric.UP, out.up ? 1 : 0);
        builder.put(Kind.LINK, name, timeNs, Metric.ISOLATED, out.isolated ? 1 : 0);
        builder.put(Kind.LINK, name, timeNs, Metric.SPEED_BPS, out.linkSpeedBps);
        count(Kind.LINK, name, Metric.IN_BYTES, Math.round((in.sentBytes - in.errors.lostBytes) / in.members));
        count(Kind.LINK, name, Metric.OUT_BYTES, Math.round(out.sentBytes / out.members));
        if (context.scenario.transport() == Transport.SCHEDULED) {
            count(Kind.LINK, name, Metric.IN_CELLS, Math.round((in.sentCells - in.errors.lostCells) / in.members));
            count(Kind.LINK, name, Metric.OUT_CELLS, Math.round(out.sentCells / out.members));
        }
        countErrors(Kind.LINK, name, in.errors.flaps, in.errors.crcErrors, in.errors.correctedErrors);
    }

    private void readVoq(Voq voq) {
        String name = voq.name(topology);
        builder.put(Kind.VOQ, name, timeNs, Metric.DEPTH_BYTES, voq.depthBytes);
        builder.put(Kind.VOQ, name, timeNs, Metric.PEAK_BYTES, voq.readPeakBytes());
        count(Kind.VOQ, name, Metric.OUT_BYTES, voq.outBytes);
        count(Kind.VOQ, name, Metric.DROPPED_BYTES, voq.droppedBytes);
        count(Kind.VOQ, name, Metric.WATCHDOG_DELETES, voq.watchdogDeletes);
        count(Kind.VOQ, name, Metric.CREDIT_BYTES, voq.creditBytes);
    }

    private void countErrors(Kind kind, String name, long flaps, long crcErrors, double correctedErrors) {
        count(kind, name, Metric.FLAPS, flaps);
        count(kind, name, Metric.CRC_ERRORS, crcErrors);
        count(kind, name, Metric.FEC_CORRECTED, (long) correctedErrors);
        count(kind, name, Metric.FEC_UNCORRECTED, crcErrors);
    }

    private void count(Kind kind, String name, Metric metric, long total) {
        if (counter == zeros.length) {
            zeros = Arrays.copyOf(zeros, 2 * counter + 1);
        }
        if (clearing) {
            zeros[counter] = total;
        }
        builder.put(kind, name, timeNs, metric, Math.max(0, total - zeros[counter++]));
    }
}
