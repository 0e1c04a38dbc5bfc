package io.fabrictwin.twin.senders;

import io.fabrictwin.twin.latency.MeasuredLatency;
import java.util.List;
import java.util.Map;

/**
 * What one leaf tells one receiving leaf about a window.
 *
 * @param voqs its active VOQs toward the receiver
 * @param ports its own ports, in the note to itself alone
 * @param measured by port, likewise
 */
public record SenderReport(
        long windowEndNs,
        SenderLoad load,
        List<VoqReading> voqs,
        List<PortReading> ports,
        Map<String, MeasuredLatency> measured) {}
