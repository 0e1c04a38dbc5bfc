package io.fabrictwin.twin.senders;

import io.fabrictwin.twin.watermarks.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a receiver must know of a sending leaf as a whole.
 *
 * @param periodNs how often it has news of its traffic
 * @param samplePeriodNs how often it reports, which may be more often
 * @param sentBps the rate of all its ports together
 * @param pausedPorts the first few of its ports that pause their hosts
 * @param counted whether its traffic counters rose in this window; a rate may be held over from an earlier one
 * @param thresholdBytes the most that one of its ports holds before it pauses; NaN where not known
 * @param watermarks the time that its VOQs' watermarks cover
 */
public record SenderLoad(
        Signals signals,
        long periodNs,
        long samplePeriodNs,
        LeafLinks uplinks,
        Demand demand,
        double sentBps,
        List<String> pausedPorts,
        boolean counted,
        double thresholdBytes,
        @Nullable Span watermarks) {}
