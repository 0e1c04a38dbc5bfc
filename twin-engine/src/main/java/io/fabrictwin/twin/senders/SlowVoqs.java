package io.fabrictwin.twin.senders;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.twin.rates.DeviceView;
import io.fabrictwin.twin.rates.EntityTable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * For a leaf whose VOQ counters have news less often than its ports'. A VOQ's rate can be held against the ports' only over
 * the same time, so theirs are averaged from one of its refreshes to the next.
 */
public final class SlowVoqs {
    /** Counters are slow where they cover this many of their device's periods. */
    public static final double SLOW_PERIODS = 1.5;

    private static final long LONGEST_SPAN_NS = 60_000_000_000L;

    private final Map<String, Intake> gathering = new TreeMap<>();
    private final Map<String, Intake> gathered = new TreeMap<>();
    private long spanNs;
    /** Whether a window has passed in which no VOQ counted anything. */
    private boolean waited;

    private record Intake(double seconds, double bits, double pauses) {
        static Intake of(PortReading port) {
            return new Intake(port.seconds(), port.inBps() * port.seconds(), port.pfcOutPerS() * port.seconds());
        }

        Intake plus(Intake other) {
            return new Intake(seconds + other.seconds, bits + other.bits, pauses + other.pauses);
        }
    }

    /** Takes a window, and returns the ports as they were over the time that the VOQs' rates cover. */
    List<PortReading> align(DeviceView view, List<PortReading> ports) {
        EntityTable voqs = view.voqs();
        double seconds = 0;
        boolean busy = false;
        for (int row = 0; row < voqs.size(); row++) {
            busy |= voqs.rate(row, Metric.OUT_BYTES) > 0;
            if (voqs.delta(row, Metric.OUT_BYTES) > 0 || voqs.delta(row, Metric.WATCHDOG_DELETES) > 0) {
                double own = voqs.seconds(row, Metric.OUT_BYTES);
                seconds = own > seconds ? own : seconds;
            }
        }
        if (seconds > 0) {
            boolean slow = waited && seconds * 1e9 > SLOW_PERIODS * view.periodNs();
            spanNs = slow ? Math.min(LONGEST_SPAN_NS, (long) (seconds * 1e9)) : 0;
            gathered.clear();
            if (slow) {
                gather(ports);
                gathered.putAll(gathering);
            }
            gathering.clear();
            waited = false;
        } else if (voqs.has(Metric.OUT_BYTES) && voqs.refreshNs() == 0) {
            if (!busy) {
                gathering.clear();
            }
            gather(ports);
            waited = true;
        }
        return gathered.isEmpty() ? ports : ports.stream().map(this::mean).toList();
    }

    /** The time that the VOQs' rates cover, where they are slow; otherwise 0. */
    long spanNs() {
        return spanNs;
    }

    private void gather(List<PortReading> ports) {
        for (PortReading port : ports) {
            if (port.seconds() > 0 && port.inBps() >= 0) {
                gathering.merge(port.name(), Intake.of(port), Intake::plus);
            }
        }
    }

    private PortReading mean(PortReading port) {
        Intake intake = gathered.get(port.name());
        return intake == null
                ? port
                : port.takingIn(intake.bits() / intake.seconds(), intake.seconds(), intake.pauses() / intake.seconds());
    }
}
