package io.fabrictwin.formats.table;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Tells a table that is sorted by something other than time from one that is in order of arrival. The second may have
 * wrong clocks and last-change times, which only its order can show, so it must not be sorted.
 *
 * <p>A row goes back if its device has had a later one, or if the table had when the device first appeared. In order
 * of arrival, such rows soon give way to one from the present. A table is sorted otherwise if one series is sampled
 * twice before that happens, or if it ends with most of its devices going back.
 */
final class RowOrder {
    private static final int MAX_FOLLOWED_SERIES = 1 << 14;
    private static final long LONG_RUN_NS = 60_000_000_000L;

    private static final class Device {
        long tableNs;
        long ownNs;
    }

    private final Map<String, Device> devices = new HashMap<>();

    /** The first time of each series since the last row from the present, and the devices that went back on themselves. */
    private Map<Sample.Series, Long> firstNs = new HashMap<>();

    private Set<String> wentBack = new HashSet<>();
    private long newestNs;
    private boolean sortedOtherwise;

    void add(Sample sample) {
        if (sortedOtherwise) {
            return;
        }
        Device device = devices.get(sample.device());
        if (device == null) {
            device = new Device();
            device.tableNs = newestNs;
            devices.put(sample.device(), device);
        }
        long timeNs = sample.timeNs();
        long presentNs = Math.max(device.tableNs, device.ownNs);
        if (timeNs < presentNs) {
            if (timeNs < device.ownNs) {
                wentBack.add(sample.device());
            }
            Long earlierNs = firstNs.size() < MAX_FOLLOWED_SERIES
                    ? firstNs.putIfAbsent(sample.series(), timeNs)
                    : firstNs.get(sample.series());
            // A wrong clock that is sampled more often than the others stays about as far behind as it was.
            sortedOtherwise = earlierNs != null
                    && Math.abs(timeNs - earlierNs)
                            >= Math.min(LONG_RUN_NS, (presentNs - Math.min(timeNs, earlierNs) + 1) / 2);
        } else if (!firstNs.isEmpty()) {
            firstNs = new HashMap<>();
            wentBack = new HashSet<>();
        }
        device.ownNs = Math.max(device.ownNs, timeNs);
        newestNs = Math.max(newestNs, timeNs);
    }

    /** Whether the rows so far are enough to tell that the table must be sorted. */
    boolean isSortedOtherwise() {
        return sortedOtherwise;
    }

    /** The verdict, once every row has been added. */
    boolean needsSorting() {
        return sortedOtherwise || wentBack.size() > Math.max(1, devices.size() / 2);
    }
}
