package io.fabrictwin.app.cli;

import io.fabrictwin.app.whatif.DesignSimulation;
import io.fabrictwin.emulator.scenario.Nccl;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.twin.whatif.Changes;
import io.fabrictwin.twin.whatif.WhatIf;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that make {@code what-if} play the recorded jobs on the cell engine. */
final class RecordedRunOptions {
    @Option(names = "--simulate", description = "Check the change on the cell engine. Says first how long that takes.")
    boolean simulate;

    @Option(names = "--compare", description = "Simulate the jobs on every transport, and print them side by side.")
    boolean compare;

    @Mixin
    DesignOptions design;

    @Option(names = "--channels", paramLabel = "N", description = "Of the jobs' rings, as NCCL sets them. Default: 2.")
    @Nullable
    Integer channels;

    @Option(names = "--queue-pairs", paramLabel = "N", description = "For each of NCCL's connections. Default: 1.")
    @Nullable
    Integer queuePairs;

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description = "Simulate for about this much CPU time. Default: 20s, or 50s with --compare.")
    @Nullable
    Duration budget;

    /** Whether the fast model will not do. */
    boolean isWanted() {
        return simulate || compare || design.isGiven();
    }

    /** Refuses what is wrong with the flags themselves, before a long replay. */
    void check() {
        if (compare && design.transport != null) {
            throw new BadInputException("--compare runs every transport, so it takes no --transport");
        }
        if (!isWanted() && (channels != null || queuePairs != null || budget != null)) {
            throw new BadInputException(
                    "--channels, --queue-pairs and --budget go with --simulate, --transport or --compare");
        }
        if (design.transport != null) {
            design.requireUsedBy(YamlSection.constant(Transport.class, design.transport));
        }
        nccl();
    }

    /** Also says how long it will take. */
    DesignSimulation plan(WhatIf whatIf, Changes changes, PrintWriter err) {
        List<UnaryOperator<Scenario>> designs = compare
                ? Arrays.stream(Transport.values())
                        .<UnaryOperator<Scenario>>map(
                                transport -> today -> design.change(today).withTransport(transport))
                        .toList()
                : List.of(today -> {
                    Scenario chosen = design.change(today);
                    design.requireUsedBy(chosen.transport());
                    return chosen;
                });
        DesignSimulation simulation = new DesignSimulation(whatIf, changes, designs, nccl(), budget);
        err.println("Simulating will take about "
                + Format.duration(Math.max(1, simulation.expectedTime().toSeconds()) * 1e9) + ".");
        err.flush();
        return simulation;
    }

    private Nccl nccl() {
        return Nccl.DEFAULT.withConnections(
                Objects.requireNonNullElse(channels, Nccl.DEFAULT.channels()),
                Objects.requireNonNullElse(queuePairs, Nccl.DEFAULT.queuePairs()),
                false);
    }
}
