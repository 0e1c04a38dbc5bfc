package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.telemetry.Tick;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A scenario on a virtual clock and without sockets: what a collector would have sent, as fast as it can be read. */
public final class VirtualRun implements TelemetrySource {
    private static final Instant DEFAULT_START = Instant.parse("2026-01-01T00:00:00Z");

    private final LiveFabric fabric;
    private final List<DeviceReader> readers;
    private final long periodNs;
    private final long samples;
    private final Queue<Telemetry> ready = new ArrayDeque<>();
    private final Queue<Due> due = new ArrayDeque<>();
    private long nextSample;

    private record Due(long timeNs, DeviceReader reader) {}

    /** Starts at a fixed date, so that a scenario always gives the same frames. */
    public VirtualRun(Scenario scenario) {
        this(scenario, DEFAULT_START);
    }

    /** Starts at the last multiple of the sample period up to {@code start}. The scenario must have a duration. */
    public VirtualRun(Scenario scenario, Instant start) {
        if (scenario.durationNs() == Scenario.NEVER) {
            throw new BadInputException("a run on the virtual clock needs a duration");
        }
        periodNs = scenario.telemetry().periodNs();
        samples = scenario.durationNs() / periodNs + 1;
        long startNs = TimeUnit.MILLISECONDS.toNanos(start.toEpochMilli());
        fabric = new LiveFabric(scenario, startNs - Math.floorMod(startNs, periodNs));
        fabric.beginScript();
        readers = IntStream.range(0, scenario.topology().devices())
                .mapToObj(fabric::open)
                .toList();
    }

    /** The Unix time from which the scenario's times count. */
    public long startNs() {
        return fabric.epochNs();
    }

    /** The truth: what was scripted, and the isolations that follow from it. */
    public List<Fault> faults() {
        return fabric.faults();
    }

    /** A host as of the last frame; null while it is down. */
    public @Nullable HostState readHost(int host) {
        return fabric.readHost(host);
    }

    @Override
    public @Nullable Telemetry next() {
        while (ready.isEmpty() && (!due.isEmpty() || nextSample <= samples)) {
            Due device = due.poll();
            if (device == null) {
                beginWindow(nextSample++);
            } else {
                fabric.advanceTo(device.timeNs());
                ready.addAll(device.reader().readSplit());
            }
        }
        return ready.poll();
    }

    @Override
    public FabricSettings settings() {
        return fabric.settings();
    }

    @Override
    public double progress() {
        return Math.min(1, (double) nextSample / samples);
    }

    @Override
    public void close() {}

    private void beginWindow(long sample) {
        Tick.Type type = sample == samples ? Tick.Type.END : Tick.Type.REGULAR;
        ready.add(new Tick(DeviceReader.COLLECTOR, startNs() + sample * periodNs, periodNs, type));
        if (type == Tick.Type.REGULAR) {
            readers.stream()
                    .map(reader -> new Due(reader.sampleTimeNs(sample), reader))
                    .sorted(Comparator.comparingLong(Due::timeNs))
                    .forEach(due::add);
        }
    }
}
