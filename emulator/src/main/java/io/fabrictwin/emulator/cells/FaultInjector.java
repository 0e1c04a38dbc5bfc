package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.cells.hosts.Hosts;
import io.fabrictwin.emulator.cells.hosts.Switching;
import io.fabrictwin.emulator.cells.network.Link;
import io.fabrictwin.emulator.cells.network.Port;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.input.BadInputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plays the scenario's faults, and the hardware's answer to them: failover in two steps, and isolation. */
final class FaultInjector {
    /** As in SONiC, an isolated link returns after this many clean polls. */
    private static final int CLEAN_POLLS = 8;

    /** A host that holds its port paused must say so again before 65,535 quanta of 64 bytes run out. */
    private static final double BYTES_PER_PAUSE_REFRESH = 65_535 * 64 / 2.0;

    private static final Set<Fault.Type> THROTTLING =
            Set.of(Fault.Type.SLOW_RECEIVER, Fault.Type.STALLED_RECEIVER, Fault.Type.CREDIT_STALL);

    private final SimulationContext context;
    private final Hosts hosts;
    private final Switching switching;
    private final List<Outcome.FaultEvent> isolations = new ArrayList<>();
    private final Set<Link> isolatedForErrors = new HashSet<>();

    FaultInjector(SimulationContext context, Hosts hosts, Switching switching) {
        this.context = context;
        this.hosts = hosts;
        this.switching = switching;
    }

    /** Faults at time zero hold from before the run: nothing has to detect them. */
    void start() {
        List<Fault> faults = context.scenario.faults();
        for (Fault fault : faults) {
            if (fault.type().isInsideHost() || fault.type() == Fault.Type.DIM) {
                throw new BadInputException(
                        fault.type().label() + " is modelled by the live engine alone; use 'emulate'");
            }
            portsOf(fault).forEach(port -> port.faults.add(fault));
            for (Link inward : linksInto(fault)) {
                inward.faults.add(fault);
                inward.hasFaults = true;
                if (fault.type() != Fault.Type.DECAY && fault.type() != Fault.Type.SILENT_LOSS) {
                    context.graph.reverse(inward).faults.add(fault);
                    context.graph.reverse(inward).hasFaults = true;
                }
            }
        }
        for (Fault fault : faults) {
            play(fault, 0);
            if (fault.type() == Fault.Type.DECAY && fault.part().kind() == Kind.LINK) {
                new ErrorPoll(fault).after(Picos.of(fault.atNs()));
            }
        }
    }

    /** The pause frames that a stalled host has repeated so far. */
    static long stallFrames(Port port, long nowNs) {
        return (long) Math.ceil(Picos.of(stalledNs(port, nowNs)) / port.psPerByte / BYTES_PER_PAUSE_REFRESH);
    }

    static long stalledNs(Port port, long nowNs) {
        return port.faults.stream()
                .filter(fault -> fault.type() == Fault.Type.STALLED_RECEIVER)
                .mapToLong(fault -> Math.max(0, Math.min(nowNs, fault.endNs()) - fault.atNs()))
                .sum();
    }

    /** All that had begun by that time. */
    List<Outcome.FaultEvent> history(long nowNs) {
        Stream<Outcome.FaultEvent> scripted = context.scenario.faults().stream()
                .filter(fault -> fault.atNs() <= nowNs)
                .map(fault -> new Outcome.FaultEvent(
                        fault.type().label(),
                        fault.part().name(),
                        fault.atNs(),
                        fault.endNs() > nowNs ? null : fault.endNs()));
        return Stream.concat(scripted, isolations.stream())
                .sorted(Comparator.comparingLong(Outcome.FaultEvent::startNs))
                .toList();
    }

    private void play(Fault fault, long nowPs) {
        long nowNs = Picos.toNs(nowPs);
        linksInto(fault).forEach(link -> update(link, nowPs));
        portsOf(fault).forEach(port -> update(port, nowPs));
        int index = fault.part().index();
        if (fault.part().kind() == Kind.DEVICE && index < context.topology.leaves() && fault.downAt(nowNs)) {
            switching.leafLost(index, nowPs);
        }
        context.events.at(Picos.of(fault.nextChangeNs(nowNs)), laterPs -> play(fault, laterPs));
    }

    private void update(Port port, long nowPs) {
        long nowNs = Picos.toNs(nowPs);
        boolean up = port.faults.stream().noneMatch(fault -> fault.downAt(nowNs));
        port.flaps += port.up && !up && nowPs > 0 ? 1 : 0;
        port.up = up;
        port.accepted = port.faults.stream()
                .filter(fault -> fault.activeAt(nowNs))
                .filter(fault -> THROTTLING.contains(fault.type()))
                .mapToDouble(Fault::rate)
                .min()
                .orElse(1);
        switching.portChanged(port, nowPs);
        hosts.portChanged(port, nowPs);
    }

    private void update(Link link, long nowPs) {
        long nowNs = Picos.toNs(nowPs);
        List<Link> both = List.of(link, context.graph.reverse(link));
        boolean up = link.faults.stream().noneMatch(fault -> fault.downAt(nowNs));
        boolean isolated = both.stream().anyMatch(isolatedForErrors::contains)
                || link.faults.stream()
                        .anyMatch(fault -> fault.type() == Fault.Type.ISOLATION && fault.activeAt(nowNs));
        boolean usable = up && !isolated;
        boolean changed = usable != (link.up && !link.isolated);

        for (Link direction : both) {
            direction.errors.flaps += direction.up && !up && nowPs > 0 ? 1 : 0;
            direction.up = up;
            direction.isolated = isolated;
        }
        if (changed) {
            long remoteNs = context.hardware.remoteDetectionNs();
            // An isolated link still carries cells, so its ends keep it until nobody sends toward it.
            long localNs = up ? 2 * remoteNs : context.hardware.localDetectionNs();
            learn(nowPs, usable ? 0 : localNs, both, end -> end.usableLocally = isUsable(end));
            learn(nowPs, remoteNs, both, end -> end.usableRemotely = isUsable(end));
        }
    }

    private static boolean isUsable(Link link) {
        return link.up && !link.isolated;
    }

    private void learn(long nowPs, long delayNs, List<Link> both, Consumer<Link> belief) {
        LongConsumer learning = laterPs -> {
            both.forEach(belief);
            context.routes.forget();
            switching.routesChanged(laterPs);
        };
        if (nowPs == 0) {
            learning.accept(0);
        } else {
            context.events.at(nowPs + Picos.of(delayNs), learning);
        }
    }

    private List<Link> linksInto(Fault fault) {
        int index = fault.part().index();
        int[] ends = switch (fault.part().kind()) {
            case LINK -> new int[] {index};
            case DEVICE -> context.topology.endsOf(index);
            default -> new int[0];
        };
        return Arrays.stream(ends)
                .mapToObj(end -> context.graph.from(Topology.peerOf(end)))
                .distinct()
                .toList();
    }

    private List<Port> portsOf(Fault fault) {
        int index = fault.part().index();
        return switch (fault.part().kind()) {
            case PORT -> List.of(context.ports[index]);
            case DEVICE ->
                Arrays.asList(context.ports)
                        .subList(
                                context.topology.firstPort(index),
                                context.topology.firstPort(index) + context.topology.portCount(index));
            default -> List.of();
        };
    }

    /** Watches one decaying link. It judges by the error rate itself, as idle links still exchange control cells. */
    private final class ErrorPoll {
        private final Fault decay;
        private final Link link;
        private int cleanPolls;
        private int entry = -1;

        ErrorPoll(Fault decay) {
            this.decay = decay;
            link = linksInto(decay).get(0);
        }

        void after(long nowPs) {
            context.events.at(nowPs + Picos.of(context.hardware.isolationPollNs()), this::poll);
        }

        private void poll(long nowPs) {
            long nowNs = Picos.toNs(nowPs);
            cleanPolls = decay.lossRateAt(nowNs) > context.hardware.isolationErrorRate() ? 0 : cleanPolls + 1;
            if (cleanPolls == 0 && entry < 0) {
                entry = isolations.size();
                isolations.add(isolation(nowNs, null));
                isolatedForErrors.add(link);
                update(link, nowPs);
            } else if (cleanPolls == CLEAN_POLLS && entry >= 0) {
                isolations.set(entry, isolation(isolations.get(entry).startNs(), nowNs));
                isolatedForErrors.remove(link);
                update(link, nowPs);
            }
            if (nowNs < decay.endNs() || isolatedForErrors.contains(link)) {
                after(nowPs);
            }
        }

        private Outcome.FaultEvent isolation(long startNs, @Nullable Long endNs) {
            return new Outcome.FaultEvent(
                    Fault.Type.ISOLATION.label(), decay.part().name(), startNs, endNs);
        }
    }
}
