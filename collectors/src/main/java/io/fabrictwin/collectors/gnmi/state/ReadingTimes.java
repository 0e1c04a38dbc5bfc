package io.fabrictwin.collectors.gnmi.state;

import io.fabrictwin.collectors.gnmi.profile.PathStep;
import io.fabrictwin.collectors.gnmi.profile.Rule;
import io.fabrictwin.collectors.session.RefreshClock;
import io.fabrictwin.schemas.catalogue.Kind;
import java.time.Duration;
import java.util.HashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Dates an entry's readings where the box's timestamps will not do, and tells news from what the box only repeats. */
final class ReadingTimes {
    /** The readings keep the timestamps that they came with. */
    static final long AS_STAMPED = 0;

    /** The readings were reported already, or are from before the session. */
    static final long REPEAT = RefreshClock.REPEAT;

    /** An event is reported a little after it began, and two clocks never quite agree. */
    private static final long SLACK_NS = Duration.ofSeconds(10).toNanos();

    private static final long HISTOGRAM_EVERY_NS = Duration.ofSeconds(55).toNanos();

    private final MappingOptions options;
    private long firstArrivalNs;
    private long arrivalNs;
    private long newestStampNs;

    /** How many events a leaf that gives the time of the last one has shown in this session. */
    record EventCount(String lastTime, long count) {}

    ReadingTimes(MappingOptions options) {
        this.options = options;
    }

    void messageCame(long newArrivalNs, long stampNs) {
        arrivalNs = newArrivalNs;
        firstArrivalNs = firstArrivalNs == 0 ? arrivalNs : firstArrivalNs;
        newestStampNs = Math.max(newestStampNs, stampNs);
    }

    long newestStampNs() {
        return newestStampNs;
    }

    long arrivalNs() {
        return arrivalNs;
    }

    long sessionLengthNs() {
        return arrivalNs - firstArrivalNs;
    }

    /** The time of all the entry's readings, {@link #AS_STAMPED} or {@link #REPEAT}. Ask once for each writing. */
    long timeOf(Entry entry) {
        Rule.Timing timing = entry.rule.timing();
        if (entry.rule.kind() == Kind.FEC_BIN) {
            return histogramTime(entry);
        } else if (timing.refreshNs() > 0) {
            return refreshTime(entry);
        } else if (timing.polledAt() != PathStep.NO_LEAF) {
            return pollTime(entry);
        }
        return timing.eventAt() == PathStep.NO_LEAF ? AS_STAMPED : eventTime(entry);
    }

    /** Several events between two samples count as one. */
    long countEvents(Entry entry, int leaf) {
        String time = Objects.requireNonNullElse(entry.leaf(leaf), "0");
        EventCount before = entry.eventCounts.get(leaf);
        if (before != null && before.lastTime().equals(time)) {
            return before.count();
        }
        boolean isNew = before != null && !time.equals("0") && !isBeforeSession(time);
        long count = (before == null ? 0 : before.count()) + (isNew ? 1 : 0);
        entry.eventCounts = new HashMap<>(entry.eventCounts);
        entry.eventCounts.put(leaf, new EventCount(time, count));
        return count;
    }

    long newestStamp(Entry entry) {
        long timeNs = 0;
        for (Node[] nodes : entry.leaves) {
            for (Node leaf : nodes) {
                timeNs = Math.max(timeNs, leaf.timeNs);
            }
        }
        return timeNs == 0 ? arrivalNs : timeNs;
    }

    /** A histogram has sixteen rows for each port, and its tail moves slowly. */
    private long histogramTime(Entry entry) {
        if (entry.reported != 0 && arrivalNs - entry.reported < HISTOGRAM_EVERY_NS) {
            return REPEAT;
        }
        entry.reported = arrivalNs;
        return AS_STAMPED;
    }

    private long refreshTime(Entry entry) {
        if (entry.refreshClock == null) {
            entry.refreshClock = new RefreshClock(
                    options.refresh(Duration.ofNanos(entry.rule.timing().refreshNs()))
                            .toNanos());
        }
        return entry.refreshClock.date(newestStamp(entry), fingerprint(entry));
    }

    private long pollTime(Entry entry) {
        long polledNs = TimestampUnit.ofLeaf(entry.leaf(entry.rule.timing().polledAt()));
        if (polledNs != 0 && polledNs == entry.reported) {
            return REPEAT;
        }
        entry.reported = polledNs;
        return options.timestampUnit() == TimestampUnit.ARRIVAL ? AS_STAMPED : polledNs;
    }

    /** A box keeps its newest event, and sends it again at each connection and heartbeat. */
    private long eventTime(Entry entry) {
        long before = entry.reported;
        entry.reported = fingerprint(entry);
        boolean isOld =
                before == 0 && isBeforeSession(entry.leaf(entry.rule.timing().eventAt()));
        return isOld || entry.reported == before ? REPEAT : newestStamp(entry);
    }

    private boolean isBeforeSession(@Nullable String time) {
        long timeNs = TimestampUnit.ofLeaf(time);
        // Timestamps of a last change can lag the box's clock by any amount, but never lead it.
        long aheadNs = Math.max(0, newestStampNs - arrivalNs);
        return timeNs != 0 && timeNs < firstArrivalNs + aheadNs - SLACK_NS;
    }

    private static long fingerprint(Entry entry) {
        long fingerprint = 0;
        for (Node[] nodes : entry.leaves) {
            for (Node leaf : nodes) {
                fingerprint = 1_000_000_007L * fingerprint + (leaf.text == null ? leaf.number : leaf.text.hashCode());
            }
        }
        return fingerprint;
    }
}
