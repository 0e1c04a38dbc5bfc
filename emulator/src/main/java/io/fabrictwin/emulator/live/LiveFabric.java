package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.sampling.Sampler;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.TelemetryQuality;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.BinName;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.input.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A scenario running at flow level, on a clock that its caller moves. Not thread-safe. */
public final class LiveFabric {
    /** The upper edges of the bins of a latency histogram. */
    public static final List<Long> LATENCY_BIN_EDGES_NS =
            List.of(4_000L, 8_000L, 16_000L, 32_000L, 64_000L, 256_000L, 1_024_000L, BinName.ENDLESS);

    private final Scenario scenario;
    private final long epochNs;
    private final Script script;
    private final Traffic traffic;
    private final List<Device> devices = new ArrayList<>();
    private final List<Host> hosts = new ArrayList<>();
    private long nextChangeNs = Scenario.NEVER;
    private long stateChanges;

    /** Its time zero is the Unix time {@code epochNs}. Throws {@link BadInputException} for what it cannot run. */
    public LiveFabric(Scenario scenario, long epochNs) {
        this(scenario, epochNs, false);
    }

    /** Devices that time their packets give their VOQs' waits and their ports' latencies too, at the full tier. */
    public LiveFabric(Scenario scenario, long epochNs, boolean timesPackets) {
        if (scenario.transport() != Transport.SCHEDULED) {
            throw new BadInputException("the live engine runs only the scheduled transport; use 'simulate' for others");
        }
        if (scenario.aggregation() || scenario.jobs().stream().anyMatch(job -> job.nccl() != null)) {
            throw new BadInputException("the live engine models neither aggregation nor nccl; use 'simulate' for them");
        }
        this.scenario = scenario;
        this.epochNs = epochNs;
        Topology topology = scenario.topology();
        SplittableRandom random = new SplittableRandom(scenario.seed());
        script = new Script(scenario);
        traffic = new Traffic(scenario, new Condition(topology, script.faults(), 0), random.split());
        boolean timed = timesPackets && scenario.telemetry().tier() == TelemetryQuality.Tier.FULL;
        for (int device = 0; device < topology.devices(); device++) {
            devices.add(new Device(device, scenario, traffic, script, timed, random.split()));
        }
        for (int host = 0; host < topology.hosts().count(); host++) {
            hosts.add(new Host(host, scenario, traffic, devices, random.split()));
        }
        for (Fault fault : script.faults()) {
            int part = fault.part().index();
            if (fault.type() != Fault.Type.DECAY && fault.type() != Fault.Type.SILENT_LOSS) {
                continue;
            }
            if (fault.part().kind() == Kind.LINK) {
                devices.get(topology.deviceOf(part)).links.suffer(fault);
            } else {
                devices.get(topology.leafOf(part)).ports.suffer(fault);
            }
        }
    }

    /** The faults' times count from this call. Jobs do not wait for it. */
    public void beginScript() {
        script.begin(nowNs());
        nextChangeNs = script.nextChangeNs(nowNs());
    }

    /** What was scripted, and the isolations that follow from it, in order of time. */
    public List<Fault> faults() {
        return script.faults();
    }

    /** A time in the past changes nothing. */
    public void advanceTo(long targetNs) {
        while (nextChangeNs <= targetNs) {
            traffic.advanceTo(nextChangeNs);
            change();
            nextChangeNs = script.nextChangeNs(nowNs());
        }
        traffic.advanceTo(Math.max(nowNs(), targetNs));
    }

    public DeviceReader open(int device) {
        return new DeviceReader(this, devices.get(device), new Sampler(scenario.telemetry(), scenario.seed(), device));
    }

    /** Null while the host is down. */
    public @Nullable HostState readHost(int host) {
        return hosts.get(host).read(epochNs);
    }

    public Reachability reachability(int device) {
        return devices.get(device).reachability();
    }

    /** How often the device has come back from being down. */
    public long boots(int device) {
        return devices.get(device).boots();
    }

    /** Rises whenever a fault begins, flaps or ends. */
    public long stateChanges() {
        return stateChanges;
    }

    /** What an operator would put in the config for this hardware. */
    public FabricSettings settings() {
        return new FabricSettings(
                scenario.transport(),
                scenario.hardware().pathDelayNs(2 * scenario.topology().stages()),
                scenario.hardware().pauseThresholdBytes(),
                List.of());
    }

    public long epochNs() {
        return epochNs;
    }

    public long nowNs() {
        return traffic.nowNs();
    }

    /** Over the collectives that a job has finished; 0 where there is none. */
    public double meanCollectiveNs(int job) {
        return traffic.job(job).collectiveNs().getAverage();
    }

    private void change() {
        long scriptNs = script.scriptNs(nowNs());
        Condition before = traffic.condition();
        Condition after = new Condition(scenario.topology(), script.faults(), scriptNs);
        hosts.forEach(Host::update);
        for (Device device : devices) {
            device.update();
            device.change(before, after);
        }
        for (Fault fault : script.faults()) {
            if (fault.type() == Fault.Type.COUNTERS_CLEARED && fault.atNs() == scriptNs) {
                devices.get(fault.part().index()).clearCounters();
            }
        }
        traffic.change(after);
        stateChanges++;
    }
}
