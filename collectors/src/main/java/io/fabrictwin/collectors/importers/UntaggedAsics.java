package io.fabrictwin.collectors.importers;

import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.gnmi.wire.TypedValue;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds SONiC boxes whose ASICs are mixed up in Telegraf's output. Telegraf writes no tag for the gNMI target, and each
 * ASIC has a {@code PORT0}. SONiC is sampled once a second at most, so two values of one field at the same moment are
 * from two ASICs.
 */
final class UntaggedAsics {
    static final String ADVICE = "give each of Telegraf's gnmi inputs the tag target, such as \"COUNTERS_DB/asic0\"";

    private static final int FIELDS_PER_SOURCE = 64;
    private static final long SAME_MOMENT_NS = 500_000_000L;

    /** Long enough to span samples of idle ASICs whose values agree, and short enough to heal a live input. */
    private static final long DISTRUST_NS = 600_000_000_000L;

    private record Reading(long stampNs, TypedValue value) {}

    private final Map<String, Map<String, Reading>> readings = new HashMap<>();
    private final Map<String, Long> mixedNs = new HashMap<>();

    void note(Message.Flat message) {
        if (!message.target().isEmpty() || readings.size() > StampedFrames.MAX_DEVICES) {
            return;
        }
        message.values().forEach((field, value) -> {
            if (isSonics(field)) {
                Map<String, Reading> fields = readings.computeIfAbsent(message.source(), unused -> new HashMap<>());
                Reading now = new Reading(message.stampNs(), value);
                String key = message.tags().getOrDefault("path", "") + field;
                Reading before = fields.size() < FIELDS_PER_SOURCE ? fields.put(key, now) : fields.replace(key, now);
                if (before != null
                        && Math.abs(now.stampNs() - before.stampNs()) < SAME_MOMENT_NS
                        && !before.value().equals(value)) {
                    mixedNs.put(message.source(), message.stampNs());
                }
            }
        });
    }

    boolean areMixedIn(Message.Flat message) {
        Long seenNs = mixedNs.get(message.source());
        return seenNs != null
                && message.stampNs() - seenNs < DISTRUST_NS
                && message.target().isEmpty();
    }

    /** Whether some box may be mixed up, though none was seen to be. */
    boolean areInDoubt() {
        return !readings.isEmpty() && mixedNs.isEmpty();
    }

    private static boolean isSonics(String field) {
        return field.endsWith("SAI_PORT_STAT_IF_IN_OCTETS")
                || field.endsWith("REMOTE_PORT")
                || field.endsWith("localhost/switch_id");
    }
}
