package io.fabrictwin.emulator.scenario;

import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.fabric.Transport;
import java.util.List;

/**
 * All that decides an emulated run, for either engine. Times count from its start.
 *
 * @param aggregation whether the leaves reduce the data of all-reduces and reduce-scatters
 * @param durationNs {@link #NEVER} where the run lasts as long as its jobs
 */
public record Scenario(
        Topology topology,
        Hardware hardware,
        Transport transport,
        Ethernet ethernet,
        boolean aggregation,
        List<Job> jobs,
        Background background,
        List<Fault> faults,
        TelemetryQuality telemetry,
        long durationNs,
        long seed) {

    public static final long NEVER = Long.MAX_VALUE;
    public static final int CLASSES = 8;

    public Scenario {
        jobs = List.copyOf(jobs);
        faults = List.copyOf(faults);
    }

    /** An idle, healthy, scheduled fabric with clean telemetry. */
    public static Scenario on(Topology topology) {
        return new Scenario(
                topology,
                Hardware.DEFAULT,
                Transport.SCHEDULED,
                Ethernet.DEFAULT,
                false,
                List.of(),
                Background.NONE,
                List.of(),
                TelemetryQuality.CLEAN,
                NEVER,
                1);
    }

    /** Whether switches mark RoCE packets, and senders slow down on the marks. */
    public boolean usesDcqcn() {
        return (transport == Transport.ECMP || transport == Transport.ECMP_LOSSY) && ethernet.ecn();
    }

    /** Whether its transport is one that answers congestion by dropping or trimming. */
    public boolean isLossy() {
        return transport == Transport.ECMP_LOSSY || transport == Transport.UEC;
    }

    public Scenario withTransport(Transport newTransport) {
        return new Scenario(
                topology,
                hardware,
                newTransport,
                ethernet,
                aggregation,
                jobs,
                background,
                faults,
                telemetry,
                durationNs,
                seed);
    }

    public Scenario withEthernet(Ethernet newEthernet) {
        return new Scenario(
                topology,
                hardware,
                transport,
                newEthernet,
                aggregation,
                jobs,
                background,
                faults,
                telemetry,
                durationNs,
                seed);
    }

    public Scenario withAggregation(boolean newAggregation) {
        return new Scenario(
                topology,
                hardware,
                transport,
                ethernet,
                newAggregation,
                jobs,
                background,
                faults,
                telemetry,
                durationNs,
                seed);
    }

    public Scenario withJobs(List<Job> newJobs) {
        return new Scenario(
                topology,
                hardware,
                transport,
                ethernet,
                aggregation,
                newJobs,
                background,
                faults,
                telemetry,
                durationNs,
                seed);
    }

    public Scenario withFaults(List<Fault> newFaults) {
        return new Scenario(
                topology,
                hardware,
                transport,
                ethernet,
                aggregation,
                jobs,
                background,
                newFaults,
                telemetry,
                durationNs,
                seed);
    }

    public Scenario withTelemetry(TelemetryQuality newTelemetry) {
        return new Scenario(
                topology,
                hardware,
                transport,
                ethernet,
                aggregation,
                jobs,
                background,
                faults,
                newTelemetry,
                durationNs,
                seed);
    }

    public Scenario withDuration(long newDurationNs) {
        return new Scenario(
                topology,
                hardware,
                transport,
                ethernet,
                aggregation,
                jobs,
                background,
                faults,
                telemetry,
                newDurationNs,
                seed);
    }

    public Scenario withSeed(long newSeed) {
        return new Scenario(
                topology,
                hardware,
                transport,
                ethernet,
                aggregation,
                jobs,
                background,
                faults,
                telemetry,
                durationNs,
                newSeed);
    }
}
