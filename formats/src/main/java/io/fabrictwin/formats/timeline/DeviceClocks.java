package io.fabrictwin.formats.timeline;

import io.fabrictwin.formats.timeline.LookAhead.Entry;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Tells a wrong clock from rough order and from a gap, by a frame's neighbours in the file. A frame whose stamp lies
 * between theirs is in place. One that does not is merely out of order, unless it is past the reordering bound or its
 * device's next samples are just as far off: then that device's clock is wrong, and it arrives where it stands.
 */
final class DeviceClocks {
    private static final int NEIGHBOURS = 7;
    private static final int CONFIRMING_SAMPLES = 3;
    private static final int MAX_NAMED = 5;
    /** A clock that reads earlier than 2001 was never set. */
    private static final long PLAUSIBLE_NS = 978_307_200_000_000_000L;

    private final String file;
    private final LookAhead ahead;
    private final long periodNs;
    private final long boundNs;
    private final long slackNs;
    private final Map<String, Long> offsetsNs = new HashMap<>();
    private final Map<String, Long> named = new TreeMap<>();

    private String lastDevice = "";
    private long lastNs;
    private long runStartNs;
    /** The last time in place that another device than {@code lastDevice} gave. */
    private long otherNs;
    /** When {@code lastDevice} last had its neighbours looked at. */
    private long checkedNs = Long.MIN_VALUE / 2;

    private long highestNs = -1;

    DeviceClocks(String file, LookAhead ahead, long periodNs, long boundNs) throws IOException {
        this.file = file;
        this.ahead = ahead;
        this.periodNs = periodNs;
        this.boundNs = boundNs;
        this.slackNs = 2 * periodNs;
        Collection<Long> first = neighbours("").values();
        List<Long> plausible = first.stream().filter(ns -> ns >= PLAUSIBLE_NS).toList();
        lastNs = first.isEmpty() ? 0 : median(2 * plausible.size() < first.size() ? first : plausible);
        otherNs = lastNs;
    }

    /** The latest arrival so far. */
    long highestNs() {
        return highestNs;
    }

    /** The arrival of the entry that was just taken from the look-ahead. */
    long arrivalNs(Entry entry) throws IOException {
        boolean sameDevice = entry.device().equals(lastDevice);
        long beforeNs = sameDevice ? otherNs : lastNs;
        long timeNs = corrected(entry);
        if (Math.abs(timeNs - beforeNs) > slackNs && !(sameDevice && Math.abs(timeNs - checkedNs) < periodNs / 2)) {
            timeNs = place(entry, beforeNs);
            checkedNs = timeNs;
        }
        boolean wasBacklog = sameDevice && lastNs < highestNs - boundNs;
        if (timeNs < highestNs - boundNs && !wasBacklog && !othersGoOn(entry)) {
            throw outOfOrder(entry);
        }
        if (!sameDevice) {
            runStartNs = timeNs;
            otherNs = lastNs;
            lastDevice = entry.device();
        }
        lastNs = timeNs;
        highestNs = Math.max(highestNs, timeNs);
        return timeNs;
    }

    private long place(Entry entry, long beforeNs) throws IOException {
        long stampNs = entry.stampNs();
        if (Math.abs(stampNs - beforeNs) <= slackNs) {
            offsetsNs.remove(entry.device());
            return stampNs;
        }
        long timeNs = corrected(entry);
        if (standsAlone(entry)) {
            return timeNs;
        }
        Collection<Long> next = neighbours(entry.device()).values();
        // Facts that were all stamped long before the samples are no wrong clock, nor is the end of a gap.
        long afterNs = next.isEmpty() ? Math.max(beforeNs, timeNs) : median(next);
        if (timeNs >= Math.min(beforeNs, afterNs) - slackNs && timeNs <= Math.max(beforeNs, afterNs) + slackNs) {
            boolean firstOfTwo = next.size() == 1 && Math.abs(timeNs - beforeNs) > boundNs && timeNs < beforeNs;
            if (!firstOfTwo) {
                return timeNs;
            }
        }
        if (Math.abs(timeNs - beforeNs) <= boundNs && !staysOff(entry, timeNs - beforeNs)) {
            return timeNs;
        }
        offsetsNs.put(entry.device(), beforeNs - stampNs);
        if (named.size() < MAX_NAMED) {
            named.putIfAbsent(entry.device(), stampNs - beforeNs);
        }
        return beforeNs;
    }

    /** Whether the device goes on for some samples with no other between its frames, so that none can judge its clock. */
    private boolean standsAlone(Entry entry) throws IOException {
        if (entry.device().equals(lastDevice) && lastNs - runStartNs > slackNs) {
            return true;
        }
        Entry next;
        for (int i = 0; (next = ahead.peek(i)) != null && next.device().equals(entry.device()); i++) {
            if (next.stampNs() - entry.stampNs() > slackNs && i >= 2) {
                return true;
            }
        }
        return false;
    }

    /** Whether the file goes on where it was, after one device's backlog. If not, it is sorted by something else. */
    private boolean othersGoOn(Entry entry) throws IOException {
        Collection<Long> next = neighbours(entry.device()).values();
        return !next.isEmpty() && median(next) >= highestNs - boundNs;
    }

    /** The next time of each of the next few other devices. */
    private Map<String, Long> neighbours(String device) throws IOException {
        Map<String, Long> times = new LinkedHashMap<>();
        Entry next;
        for (int i = 0; times.size() < NEIGHBOURS && (next = ahead.peek(i)) != null; i++) {
            if (!next.device().equals(device)) {
                Long first = times.putIfAbsent(next.device(), corrected(next));
                if (first != null && corrected(next) - first > slackNs) {
                    break;
                }
            }
        }
        return times;
    }

    private boolean staysOff(Entry entry, long offNs) throws IOException {
        long sampleNs = corrected(entry);
        long neighbourNs = sampleNs - offNs;
        int confirmed = 0;
        Entry next;
        for (int i = 0; confirmed < CONFIRMING_SAMPLES && (next = ahead.peek(i)) != null; i++) {
            long timeNs = corrected(next);
            if (!next.device().equals(entry.device())) {
                neighbourNs = timeNs;
                if (timeNs - sampleNs > 2 * boundNs) {
                    return false;
                }
            } else if (Math.abs(timeNs - neighbourNs - offNs) > periodNs + periodNs / 4) {
                return false;
            } else if (timeNs - sampleNs > periodNs / 2) {
                sampleNs = timeNs;
                confirmed++;
            }
        }
        return confirmed == CONFIRMING_SAMPLES;
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        named.forEach((device, aheadNs) -> warnings.add(file + ": the clock of " + Text.quote(device) + " is about "
                + span(Math.abs(aheadNs)) + (aheadNs > 0 ? " ahead of" : " behind")
                + " the others; its rows were timed by their place in the file"));
        return warnings;
    }

    private BadInputException outOfOrder(Entry entry) {
        return BadInputException.at(
                file,
                entry.line(),
                "time goes back from " + Instant.EPOCH.plusNanos(highestNs) + " to "
                        + Instant.EPOCH.plusNanos(entry.stampNs()) + ", and only " + span(boundNs)
                        + " can be put in order; sort the file by time, or give each device a file of its own");
    }

    private long corrected(Entry entry) {
        long timeNs = entry.stampNs() + offsetsNs.getOrDefault(entry.device(), 0L);
        return Math.max(0, Math.min(StampedFrames.MAX_STAMP_NS, timeNs));
    }

    private static long median(Collection<Long> times) {
        return times.stream().sorted().toList().get((times.size() - 1) / 2);
    }

    static String span(long ns) {
        Duration span = Duration.ofNanos(ns);
        if (span.toDays() >= 2) {
            return span.toDays() + " days";
        }
        if (span.toMinutes() >= 10) {
            return span.toMinutes() + " min";
        }
        return span.toSeconds() >= 2 ? span.toSeconds() + " s" : span.toMillis() + " ms";
    }
}
