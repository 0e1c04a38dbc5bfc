package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Hardware;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.input.BadInputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A scenario's faults, with the isolations that the hardware adds to them, on the engine's clock. */
final class Script {
    private static final long MIN_FLAP_PERIOD_NS = 10_000_000L;

    private final List<Fault> faults;
    private long originNs = Scenario.NEVER;

    Script(Scenario scenario) {
        List<Fault> all = new ArrayList<>(scenario.faults());
        scenario.faults().forEach(fault -> fault.decay().ifPresent(all::add));
        for (Fault fault : List.copyOf(all)) {
            if (fault.type() == Fault.Type.FLAP && fault.periodNs() < MIN_FLAP_PERIOD_NS) {
                throw new BadInputException("the live engine flaps a link at most every 10ms; use 'simulate'");
            }
            long isolatedNs = isolationNs(fault, scenario.hardware());
            if (isolatedNs < fault.endNs()) {
                all.add(Fault.of(Fault.Type.ISOLATION, fault.part(), isolatedNs, fault.endNs()));
            }
        }
        all.sort(Comparator.comparingLong(Fault::atNs));
        faults = List.copyOf(all);
    }

    List<Fault> faults() {
        return faults;
    }

    /** Until this is called the script stands at its time zero. Later calls change nothing. */
    void begin(long nowNs) {
        originNs = Math.min(originNs, nowNs);
    }

    long scriptNs(long nowNs) {
        return Math.max(0, nowNs - originNs);
    }

    long nextChangeNs(long nowNs) {
        long nextNs = faults.stream()
                .mapToLong(fault -> fault.nextChangeNs(scriptNs(nowNs)))
                .min()
                .orElse(Scenario.NEVER);
        return nextNs >= Scenario.NEVER - originNs ? Scenario.NEVER : originNs + nextNs;
    }

    /** The first poll at which a decaying link is over the hardware's limit. */
    private static long isolationNs(Fault fault, Hardware hardware) {
        if (fault.type() != Fault.Type.DECAY
                || fault.part().kind() != Kind.LINK
                || fault.rate() <= hardware.isolationErrorRate()) {
            return Scenario.NEVER;
        }
        long pollNs = hardware.isolationPollNs();
        long cleanPoll = fault.atNs() / pollNs;
        long badPoll = (fault.atNs() + fault.periodNs()) / pollNs + 1;
        while (badPoll - cleanPoll > 1) {
            long poll = cleanPoll + (badPoll - cleanPoll) / 2;
            if (poll * pollNs >= fault.endNs() || fault.lossRateAt(poll * pollNs) > hardware.isolationErrorRate()) {
                badPoll = poll;
            } else {
                cleanPoll = poll;
            }
        }
        return badPoll * pollNs;
    }
}
