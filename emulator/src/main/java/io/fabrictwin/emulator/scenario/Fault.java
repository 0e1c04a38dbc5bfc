package io.fabrictwin.emulator.scenario;

import io.fabrictwin.emulator.topology.Part;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.util.Locale;
import java.util.Optional;

/**
 * Something scripted to go wrong. Errors and losses strike what the named end receives.
 *
 * @param endNs when it is over, or {@link Scenario#NEVER}
 * @param rate as its type says, and otherwise 0
 * @param periodNs as its type says, and otherwise 0
 * @param downNs how long each flap lasts
 */
public record Fault(Type type, Part part, long atNs, long endNs, double rate, long periodNs, long downNs) {
    /** A decaying link's error rate begins this many times lower than it ends. */
    private static final double DECAY_RANGE = 1e4;

    private static final double DIM_DB = 12;

    private static final long SECOND_NS = 1_000_000_000L;

    /** What goes wrong. */
    public enum Type {
        /** A link or a port. */
        LINK_DOWN,
        /** A link or a port is shut on purpose. The named end says so, and the other end only sees it go down. */
        SHUTDOWN,
        /** A link or port goes down for {@code downNs} at the start of every {@code periodNs}. */
        FLAP,
        /** A link stays up, and is taken out of the spray. */
        ISOLATION,
        /** Counted errors on a link or port rise exponentially for {@code periodNs}, to {@code rate} for each cell. */
        DECAY,
        /**
         * A link or port receives less and less light on one lane for {@code periodNs}. In the last quarter of that it decays, to
         * {@code rate}.
         */
        DIM,
        /** A link or port loses the share {@code rate} of its cells, and counts no error. */
        SILENT_LOSS,
        /** A device is gone. If it returns, its counters and uptime start from zero. */
        DEVICE_DOWN,
        /** The same, with an end. */
        REBOOT,
        /** A device forwards, and does not report. */
        TELEMETRY_OUTAGE,
        /** A device's counters go to zero, once. */
        COUNTERS_CLEARED,
        /** A host pauses its port, taking only the share {@code rate} of its speed. */
        SLOW_RECEIVER,
        /** A host pauses its port and takes nothing. */
        STALLED_RECEIVER,
        /** A port's scheduler grants no credit, though its host sends no pause. */
        CREDIT_STALL,
        /** The GPU behind a port computes at the share {@code rate} of its speed, and its job waits for it. */
        SLOW_GPU,
        /** The NIC behind a port drops the share {@code rate} of the packets that it receives, and pauses nobody. */
        NIC_DROPS,
        /** All of a host's ports go down, and it comes back with its counters at zero. */
        HOST_REBOOT;

        /** Whether it happens inside a host, which the live engine alone models. */
        public boolean isInsideHost() {
            return this == SLOW_GPU || this == NIC_DROPS || this == HOST_REBOOT;
        }

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        private boolean strikes(Kind kind) {
            return switch (this) {
                case LINK_DOWN, SHUTDOWN, FLAP, DECAY, DIM, SILENT_LOSS -> kind == Kind.LINK || kind == Kind.PORT;
                case HOST_REBOOT -> kind == Kind.HOST;
                case ISOLATION -> kind == Kind.LINK;
                case DEVICE_DOWN, REBOOT, TELEMETRY_OUTAGE, COUNTERS_CLEARED -> kind == Kind.DEVICE;
                case SLOW_RECEIVER, STALLED_RECEIVER, CREDIT_STALL, SLOW_GPU, NIC_DROPS -> kind == Kind.PORT;
            };
        }
    }

    public Fault {
        if (!type.strikes(part.kind())) {
            throw new BadInputException(
                    type.label() + " cannot happen to the " + part.kind().label() + " " + Text.quote(part.name()));
        }
    }

    /** A fault of a type that takes no rate or period. */
    public static Fault of(Type type, Part part, long atNs, long endNs) {
        return new Fault(type, part, atNs, endNs, 0, 0, 0);
    }

    /** A part that is down from before the run to its end. */
    public static Fault failed(Part part) {
        return of(part.kind() == Kind.DEVICE ? Type.DEVICE_DOWN : Type.LINK_DOWN, part, 0, Scenario.NEVER);
    }

    public boolean activeAt(long nowNs) {
        return nowNs >= atNs && nowNs < endNs;
    }

    /** Whether it holds its part down at that time. */
    public boolean downAt(long nowNs) {
        return activeAt(nowNs)
                && (type == Type.FLAP
                        ? (nowNs - atNs) % periodNs < downNs
                        : type == Type.LINK_DOWN
                                || type == Type.SHUTDOWN
                                || type == Type.DEVICE_DOWN
                                || type == Type.HOST_REBOOT
                                || type == Type.REBOOT);
    }

    /** The first time after {@code nowNs} at which it begins, flaps or ends, or {@link Scenario#NEVER}. */
    public long nextChangeNs(long nowNs) {
        if (!activeAt(nowNs)) {
            return nowNs < atNs ? atNs : Scenario.NEVER;
        }
        if (type != Type.FLAP) {
            return endNs;
        }
        long phaseNs = (nowNs - atNs) % periodNs;
        return Math.min(endNs, nowNs - phaseNs + (phaseNs < downNs ? downNs : periodNs));
    }

    /** The share of cells that it corrupts or loses at that time. */
    public double lossRateAt(long nowNs) {
        if (!activeAt(nowNs)) {
            return 0;
        }
        if (type == Type.DECAY) {
            return rate * Math.pow(DECAY_RANGE, Math.min(0, (double) (nowNs - atNs) / periodNs - 1));
        }
        return type == Type.SILENT_LOSS ? rate : 0;
    }

    public double lightLostDbAt(long nowNs) {
        return type == Type.DIM && activeAt(nowNs)
                ? DIM_DB * Math.min(1, (double) (nowNs - atNs) / (double) periodNs)
                : 0;
    }

    /** The errors that follow where light has dimmed past the receiver's limit. */
    public Optional<Fault> decay() {
        long fromNs = atNs + periodNs - periodNs / 4;
        return type == Type.DIM && fromNs < endNs
                ? Optional.of(new Fault(Type.DECAY, part, fromNs, endNs, rate, Math.max(1, periodNs / 4), 0))
                : Optional.empty();
    }

    static Fault read(YamlSection yaml, Topology topology) {
        Type type = yaml.value("kind", text -> YamlSection.constant(Type.class, text));
        long atNs = Units.nanos(yaml, "at", 0);
        long forNs =
                Units.positiveNanos(yaml, "for", type == Type.REBOOT || type == Type.HOST_REBOOT ? 20 * SECOND_NS : 0);
        long endNs = forNs == 0 ? Scenario.NEVER : atNs + forNs;
        double rate = switch (type) {
            case DECAY, DIM -> yaml.number("rate", 1e-7, 0, 1);
            case SILENT_LOSS, NIC_DROPS -> yaml.number("rate", 1e-3, 0, 1);
            case SLOW_RECEIVER, SLOW_GPU -> yaml.number("rate", 0.5, 0.001, 1);
            default -> 0;
        };
        long periodNs = switch (type) {
            case FLAP -> Units.positiveNanos(yaml, "every", 10 * SECOND_NS);
            case DECAY -> Units.positiveNanos(yaml, "over", 60 * SECOND_NS);
            case DIM -> Units.positiveNanos(yaml, "over", 1200 * SECOND_NS);
            default -> 0;
        };
        long downNs = type == Type.FLAP ? Units.positiveNanos(yaml, "down", Math.max(1, periodNs / 10)) : 0;
        if (type == Type.FLAP && downNs >= periodNs) {
            throw yaml.error("down", "must be shorter than 'every'");
        }
        return yaml.value("part", name -> new Fault(type, topology.part(name), atNs, endNs, rate, periodNs, downNs));
    }
}
