package io.fabrictwin.app.cli;

import io.fabrictwin.emulator.scenario.Ethernet;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.input.BadInputException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose the design on which {@code simulate} and {@code what-if} run. */
final class DesignOptions {
    @Option(
            names = "--transport",
            paramLabel = "T",
            description = "Run on this design: scheduled, ecmp, ecmp-lossy, adaptive or uec.")
    @Nullable
    String transport;

    @Option(names = "--aggregation", description = "Reduce all-reduces and reduce-scatters in the leaves.")
    boolean aggregation;

    @Option(names = "--no-pfc", description = "Under scheduled and ecmp, drop where senders would be paused.")
    boolean noPfc;

    @Option(names = "--no-ecn", description = "Under ecmp and ecmp-lossy, do without rate control.")
    boolean noEcn;

    @Option(names = "--recovery", paramLabel = "R", description = "How RoCE resends: selective or go-back-n.")
    @Nullable
    String recovery;

    @Option(
            names = "--uec-control",
            paramLabel = "C",
            description = "Congestion control: sender, receiver or both (the default).")
    Ethernet.@Nullable UecControl uecControl;

    boolean isGiven() {
        return transport != null || aggregation || noPfc || noEcn || recovery != null || uecControl != null;
    }

    Scenario change(Scenario base) {
        Ethernet own = base.ethernet();
        return base.withTransport(
                        transport == null ? base.transport() : YamlSection.constant(Transport.class, transport))
                .withAggregation(aggregation || base.aggregation())
                .withEthernet(own.with(
                        own.pfc() && !noPfc,
                        own.ecn() && !noEcn,
                        recovery == null ? own.recovery() : YamlSection.constant(Ethernet.Recovery.class, recovery),
                        Objects.requireNonNullElse(uecControl, own.uecControl())));
    }

    /** Refuses a flag that the one design to be run would ignore. */
    void requireUsedBy(Transport chosen) {
        if (recovery != null && chosen != Transport.ECMP && chosen != Transport.ECMP_LOSSY) {
            throw new BadInputException("--recovery goes with --transport ecmp-lossy or ecmp, or with --compare");
        }
        if (uecControl != null && chosen != Transport.UEC) {
            throw new BadInputException("--uec-control goes with --transport uec, or with --compare");
        }
    }
}
