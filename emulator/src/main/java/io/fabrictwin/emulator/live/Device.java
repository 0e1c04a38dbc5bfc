package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One device's counters. They are brought up to date only when somebody reads them, or the fabric changes. */
final class Device {
    private static final long SECOND_NS = 1_000_000_000L;
    private static final long DAY_NS = 86_400 * SECOND_NS;

    final DeviceLinks links;
    final DevicePorts ports;
    final DeviceVoqs voqs;
    final DimmedOptics optics;

    /** Null where the device does not time its packets. */
    final @Nullable PortLatencies latencies;

    private final List<Watermarks> readers = new ArrayList<>();
    private final long pauseThresholdBytes;

    private final int index;
    private final Topology topology;
    private final Traffic traffic;
    private final Script script;
    private final double[] seenProgress;
    private final double[] seenActiveNs;
    private long updatedNs;
    private long bootNs;
    private long boots;

    Device(int index, Scenario scenario, Traffic traffic, Script script, boolean timesPackets, RandomGenerator random) {
        this.index = index;
        this.topology = scenario.topology();
        this.traffic = traffic;
        this.script = script;
        links = new DeviceLinks(topology, scenario.hardware(), traffic, index, random);
        ports = new DevicePorts(topology, scenario.hardware(), traffic, index, random);
        voqs = new DeviceVoqs(topology, scenario.hardware(), traffic, index, ports, readers);
        latencies = timesPackets ? new PortLatencies(topology, scenario.hardware(), traffic, index, readers) : null;
        optics = new DimmedOptics(topology, traffic, script, index);
        pauseThresholdBytes = scenario.hardware().pauseThresholdBytes();
        seenProgress = new double[traffic.transfers().size()];
        seenActiveNs = new double[seenProgress.length];
        bootNs = -random.nextLong(DAY_NS, 30 * DAY_NS);
    }

    String name() {
        return topology.deviceName(index);
    }

    Reachability reachability() {
        return traffic.condition().reachability(index);
    }

    long boots() {
        return boots;
    }

    Watermarks openWatermarks() {
        Watermarks peaks = new Watermarks(voqs.count(), ports.count(), latencies != null);
        readers.add(peaks);
        return peaks;
    }

    void closeWatermarks(Watermarks peaks) {
        readers.remove(peaks);
    }

    /** As {@link #update}, unless no time has passed. */
    void catchUp() {
        if (updatedNs != traffic.nowNs()) {
            update();
        }
    }

    void update() {
        List<Interval.Run> runs = new ArrayList<>();
        for (int number = 0; number < seenProgress.length; number++) {
            Transfer transfer = traffic.transfers().get(number);
            double progress = transfer.progress() - seenProgress[number];
            double activeNs = transfer.activeNs() - seenActiveNs[number];
            if (progress > 0 || activeNs > 0 || transfer.isActive()) {
                runs.add(new Interval.Run(transfer, progress, activeNs));
            }
            seenProgress[number] = transfer.progress();
            seenActiveNs[number] = transfer.activeNs();
        }
        long elapsedNs = traffic.nowNs() - updatedNs;
        Interval interval = new Interval((double) elapsedNs, script.scriptNs(updatedNs + elapsedNs / 2), runs);
        updatedNs = traffic.nowNs();
        voqs.update(interval);
        ports.update(interval);
        links.update(interval);
        if (latencies != null) {
            latencies.update(interval);
        }
    }

    void change(Condition before, Condition after) {
        links.countFlaps(before, after);
        ports.countEvents(before, after);
        if (before.reachability(index) == Reachability.DOWN && after.reachability(index) != Reachability.DOWN) {
            clearCounters();
            bootNs = traffic.nowNs();
            boots++;
        }
    }

    void clearCounters() {
        links.counters.clear();
        ports.counters.clear();
        voqs.counters.clear();
        if (latencies != null) {
            latencies.counters.clear();
        }
    }

    void writeSystem(long epochNs, FrameBuilder frame) {
        long timeNs = epochNs + traffic.nowNs();
        long uptimeS = Math.floorDiv(timeNs, SECOND_NS) - Math.floorDiv(epochNs + bootNs, SECOND_NS);
        frame.put(Kind.DEVICE, "", timeNs, Metric.ROLE, topology.role(index).label())
                .put(Kind.DEVICE, "", timeNs, Metric.UPTIME_S, uptimeS);
        if (ports.count() > 0) {
            frame.put(Kind.DEVICE, "", timeNs, Metric.PAUSE_THRESHOLD_BYTES, pauseThresholdBytes);
        }
    }
}
