package io.fabrictwin.emulator.scenario;

import io.fabrictwin.formats.yaml.YamlSection;
import org.jspecify.annotations.Nullable;

/**
 * The packet switches and NICs of the transports that are not scheduled.
 *
 * @param pfc whether a full switch pauses its senders under {@code ecmp}, and a full leaf its hosts under {@code
 *     scheduled}
 * @param ecn whether RoCE senders slow down on marks
 * @param ecnMinBytes the queue at which marking begins for RoCE
 * @param ecnMaxBytes the queue past which every RoCE packet is marked
 * @param recovery how RoCE resends; where null, {@code ecmp-lossy} is selective and {@code ecmp} waits a fixed time
 * @param queueBytes what an output of {@code ecmp-lossy} or {@code uec} holds; null for the design's own default
 * @param timeoutNs until a loss that nothing reveals is resent; null to work it out from the queues
 * @param trimming whether a full {@code uec} queue passes a packet's header on, or drops all of it
 */
public record Ethernet(
        boolean pfc,
        boolean ecn,
        long ecnMinBytes,
        long ecnMaxBytes,
        @Nullable Recovery recovery,
        @Nullable Long queueBytes,
        @Nullable Long timeoutNs,
        UecControl uecControl,
        boolean trimming) {
    public static final Ethernet DEFAULT =
            new Ethernet(true, true, 100_000, 400_000, null, null, null, UecControl.BOTH, true);

    /** What a RoCE sender resends after a loss. */
    public enum Recovery {
        /** Only what was lost. */
        SELECTIVE,
        /** Everything from the loss on, since the receiver keeps nothing that is out of order. */
        GO_BACK_N
    }

    /** Which of Ultra Ethernet's congestion controls run. */
    public enum UecControl {
        /** NSCC: a window at the sender, steered by delay and marks. */
        SENDER,
        /** RCCC: credits from the receiver. */
        RECEIVER,
        BOTH
    }

    public Ethernet with(boolean newPfc, boolean newEcn, @Nullable Recovery newRecovery, UecControl newControl) {
        return new Ethernet(
                newPfc, newEcn, ecnMinBytes, ecnMaxBytes, newRecovery, queueBytes, timeoutNs, newControl, trimming);
    }

    static Ethernet read(YamlSection yaml) {
        Ethernet ethernet = new Ethernet(
                yaml.flag("pfc", DEFAULT.pfc),
                yaml.flag("ecn", DEFAULT.ecn),
                Units.bytes(yaml, "ecn-min-bytes", DEFAULT.ecnMinBytes),
                Units.bytes(yaml, "ecn-max-bytes", DEFAULT.ecnMaxBytes),
                yaml.has("recovery") ? yaml.choice("recovery", Recovery.SELECTIVE) : null,
                yaml.has("queue-bytes") ? Units.bytes(yaml, "queue-bytes", 1) : null,
                yaml.has("timeout") ? Units.positiveNanos(yaml, "timeout", 1) : null,
                yaml.choice("uec-control", DEFAULT.uecControl),
                yaml.flag("trimming", DEFAULT.trimming));
        if (ethernet.ecnMinBytes >= ethernet.ecnMaxBytes) {
            throw yaml.error("ecn-min-bytes must be less than ecn-max-bytes");
        }
        return ethernet;
    }
}
