package io.fabrictwin.collectors.fboss;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.fabrictwin.collectors.fboss.AgentSample.Struct;
import io.fabrictwin.collectors.session.RefreshClock;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.VoqName;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes a leaf's VOQs. The agent reads their counters once a minute, and their watermarks half a minute apart from those, but
 * stamps both anew every second. So a reading is known by a change anywhere in the box, and is reported once.
 */
final class VoqRows {
    private static final Duration USUAL_REFRESH = Duration.ofMinutes(1);

    /** Recycle and event ports are the chip's own. */
    private static final Pattern SYSTEM_PORT = Pattern.compile("[^|]*\\|([^|:]{1,253}):((?!rcy|evt)[^|:]{1,64})");

    private static final Pattern QUEUE = Pattern.compile("\\d{1,3}");

    /** Where the box's settings are not known, a wait's ceiling from this up is taken for the mark of "over the limit". */
    private static final long NO_REAL_CEILING_NS = 100_000_000;

    private final Fields fields;
    private final long refreshNs;
    private final RefreshClock counterClock;
    private final RefreshClock watermarkClock;
    private JsonNode settings = MissingNode.getInstance();
    private long lastStampNs;

    /** The first counters, whose age is not known. They would give a wrong rate, so they wait for the first change. */
    private @Nullable Counters first;

    private boolean counting;

    private record Counters(long stampNs, Map<Metric, Map<String, Long>> values) {}

    /** Takes a VOQ's value. */
    interface Output {
        void put(String voq, long timeNs, Metric metric, long value);
    }

    /** The refresh is zero for the agent's default. */
    VoqRows(Fields fields, Duration refresh) {
        this.fields = fields;
        refreshNs = (refresh.isZero() ? USUAL_REFRESH : refresh).toNanos();
        counterClock = new RefreshClock(refreshNs);
        watermarkClock = new RefreshClock(refreshNs);
    }

    void write(AgentSample sample, long timeNs, Output out) {
        settings = sample.all(Struct.SETTINGS).values().stream().findFirst().orElse(settings);
        Map<String, JsonNode> ports = sample.all(Struct.SYSTEM_PORT_STATS);
        if (ports.isEmpty() || timeNs == lastStampNs) {
            return;
        }
        lastStampNs = timeNs;
        writeCounters(
                new Counters(
                        timeNs,
                        new EnumMap<>(Map.of(
                                Metric.OUT_BYTES, byVoq(ports, "queueOutBytes_", Long::sum),
                                Metric.DROPPED_BYTES, byVoq(ports, "queueOutDiscardBytes_", Long::sum),
                                Metric.WATCHDOG_DELETES,
                                        byVoq(ports, "queueCreditWatchdogDeletedPackets_", Long::sum)))),
                out);

        Map<String, Long> peaks = byVoq(ports, "queueWatermarkBytes_", Math::max);
        Map<String, Long> waits = byVoq(ports, "queueLatencyWatermarkNsec_", Math::max);
        if (watermarkClock.date(timeNs, fingerprint(List.of(peaks, waits))) != RefreshClock.REPEAT) {
            peaks.forEach((voq, bytes) -> out.put(voq, timeNs, Metric.PEAK_BYTES, bytes));
            waits.forEach((voq, ceilingNs) -> writeWait(voq, ceilingNs, timeNs, out));
        }
    }

    /** No sample follows, so counters that were waiting for a change are all that there is. */
    void finish(Output out) {
        if (first != null) {
            put(first, lastStampNs, out);
            first = null;
        }
    }

    private void writeCounters(Counters now, Output out) {
        if (!counting) {
            first = first == null ? now : first;
            if (first.values().equals(now.values()) && now.stampNs() - first.stampNs() <= refreshNs) {
                return;
            }
            first = null;
            counting = true;
        }
        long dateNs = counterClock.date(now.stampNs(), fingerprint(now.values().values()));
        if (dateNs != RefreshClock.REPEAT) {
            put(now, dateNs, out);
        }
    }

    private static void put(Counters counters, long timeNs, Output out) {
        Set<String> voqs = new LinkedHashSet<>();
        counters.values().values().forEach(byVoq -> voqs.addAll(byVoq.keySet()));
        for (String voq : voqs) {
            counters.values().forEach((metric, byVoq) -> {
                Long value = byVoq.get(voq);
                if (value != null) {
                    out.put(voq, timeNs, metric, value);
                }
            });
        }
    }

    /** The chip only compares waits with a limit. It gives that limit if none passed it, and a set mark if one did. */
    private void writeWait(String voq, long ceilingNs, long timeNs, Output out) {
        if (ceilingNs > 0
                && ceilingNs < NO_REAL_CEILING_NS
                && ceilingNs != settings.path("voqOutOfBoundsLatencyNsec").asLong()) {
            out.put(voq, timeNs, Metric.WAIT_AT_LEAST_NS, 0);
            out.put(voq, timeNs, Metric.WAIT_AT_MOST_NS, ceilingNs);
        } else if (ceilingNs > 0 && limitNs(voq) > 0) {
            out.put(voq, timeNs, Metric.WAIT_AT_LEAST_NS, limitNs(voq));
        }
    }

    /** Of another leaf's port it is not known here whether it is one stage away or two, so the lower limit is taken. */
    private long limitNs(String voq) {
        if (voq.startsWith(settings.path("hostname").asText("") + "|")) {
            return settings.path("localVoqMaxExpectedLatencyNsec").asLong();
        }
        long oneStageNs = settings.path("remoteL1VoqMaxExpectedLatencyNsec").asLong();
        return Math.min(
                oneStageNs, settings.path("remoteL2VoqMaxExpectedLatencyNsec").asLong(oneStageNs));
    }

    /** The box is one device, so its chips' VOQs for one port are taken together. */
    private Map<String, Long> byVoq(Map<String, JsonNode> ports, String field, BinaryOperator<Long> together) {
        Map<String, Long> values = new LinkedHashMap<>();
        ports.forEach((name, stats) -> {
            Matcher port = SYSTEM_PORT.matcher(name);
            if (!port.matches()) {
                return;
            }
            for (Map.Entry<String, JsonNode> queue : stats.path(field).properties()) {
                long value = fields.number(queue.getValue(), field);
                if (value != Fields.UNSET && QUEUE.matcher(queue.getKey()).matches()) {
                    values.merge(new VoqName(port.group(1), port.group(2), queue.getKey()).toString(), value, together);
                }
            }
        });
        return values;
    }

    /** It does not depend on the order of the VOQs, which the agent's hash maps do not keep. */
    private static long fingerprint(Collection<Map<String, Long>> tables) {
        long fingerprint = 0;
        for (Map<String, Long> table : tables) {
            fingerprint *= 31;
            for (Map.Entry<String, Long> value : table.entrySet()) {
                fingerprint += (2L * value.getKey().hashCode() + 1) * value.getValue();
            }
        }
        return fingerprint;
    }
}
