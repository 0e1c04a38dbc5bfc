package io.fabrictwin.collectors.fboss;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.fabrictwin.collectors.fboss.AgentSample.Struct;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Writes a box's ports and fabric links. */
final class LineRows {
    private static final int MAX_LINES = 4096;
    private static final int INTERFACE_PORT = 0;
    private static final int FABRIC_PORT = 1;
    private static final int DRAINED = 1;

    /** The speeds' names in switch_config.thrift, in Mb/s. */
    private static final Map<String, Long> SPEEDS = Map.ofEntries(
            Map.entry("GIGE", 1_000L),
            Map.entry("XG", 10_000L),
            Map.entry("TWENTYG", 20_000L),
            Map.entry("TWENTYFIVEG", 25_000L),
            Map.entry("FORTYG", 40_000L),
            Map.entry("FIFTYG", 50_000L),
            Map.entry("FIFTYTHREEPOINTONETWOFIVEG", 53_125L),
            Map.entry("HUNDREDG", 100_000L),
            Map.entry("HUNDREDANDSIXPOINTTWOFIVEG", 106_250L),
            Map.entry("TWOHUNDREDG", 200_000L),
            Map.entry("TWOHUNDREDANDTWELVEPOINTFIVEG", 212_500L),
            Map.entry("FOURHUNDREDG", 400_000L),
            Map.entry("EIGHTHUNDREDG", 800_000L),
            Map.entry("ONEPOINTSIXT", 1_600_000L),
            Map.entry("THREEPOINTTWOT", 3_200_000L));

    // What FBOSS allows for cells' overhead when it works out overdrain. Jericho3's lanes run at 100 Gb/s or more.
    private static final double JERICHO2_OVERHEAD = 1.12;
    private static final double JERICHO3_OVERHEAD = 1.06;
    private static final long JERICHO3_LANE_MBPS = 100_000;

    private final Fields fields;
    private final long linkSpeedBps;
    private final Set<String> assumptions = new TreeSet<>();

    /** As the box last listed them. Until it has, a line's name says what it is. */
    private Map<String, Kind> kinds = Map.of();

    private Map<String, Long> countedNs = Map.of();

    LineRows(Fields fields, long linkSpeedBps) {
        this.fields = fields;
        this.linkSpeedBps = linkSpeedBps;
    }

    List<String> assumptions() {
        return List.copyOf(assumptions);
    }

    void write(AgentSample sample, long timeNs, FrameBuilder frame) {
        Map<String, JsonNode> states = sample.all(Struct.PORT_STATE);
        if (!states.isEmpty()) {
            list(states, frame);
        }
        boolean boxIsDrained = sample.all(Struct.SETTINGS).values().stream()
                .anyMatch(settings -> settings.path("switchDrainState").asInt() == DRAINED);
        states.forEach((name, state) -> {
            Kind kind = kinds.get(name);
            if (kind != null) {
                writeState(state, boxIsDrained, new Row(frame, kind, name, timeNs));
            }
        });
        sample.all(Struct.FABRIC_ENTRY).forEach((name, entry) -> {
            String box = entry.path("remoteSwitchName").asText("");
            String port = entry.path("remotePortName").asText("");
            if (kindOf(name) == Kind.LINK
                    && FbossMapper.isName(box)
                    && FbossMapper.isName(port)
                    && !box.equals("NOT_ATTACHED")) {
                frame.put(Kind.LINK, name, timeNs, Metric.PEER, box + "|" + port);
            }
        });
        writeCounters(sample, timeNs, frame);
    }

    private void list(Map<String, JsonNode> states, FrameBuilder frame) {
        Map<String, Kind> listed = new HashMap<>();
        states.forEach((name, state) -> {
            int type = state.path("portType").asInt(INTERFACE_PORT);
            if ((type == INTERFACE_PORT || type == FABRIC_PORT)
                    && FbossMapper.isName(name)
                    && listed.size() < MAX_LINES) {
                listed.put(name, type == FABRIC_PORT ? Kind.LINK : Kind.PORT);
            }
        });
        kinds.forEach((name, kind) -> {
            if (listed.get(name) != kind) {
                frame.gone(kind, name);
            }
        });
        kinds = listed;
    }

    private @Nullable Kind kindOf(String name) {
        if (!kinds.isEmpty() || !FbossMapper.isName(name)) {
            return kinds.get(name);
        }
        return name.startsWith("fab") ? Kind.LINK : name.startsWith("eth") ? Kind.PORT : null;
    }

    private void writeState(JsonNode state, boolean boxIsDrained, Row row) {
        boolean isLink = row.kind == Kind.LINK;
        JsonNode up = state.path("portOperState");
        if (up.isBoolean()) {
            row.put(Metric.UP, up.booleanValue() ? 1 : 0);
        }
        if (state.has("portState")) {
            boolean isDrained =
                    isLink && (boxIsDrained || state.path("drainState").asInt() == DRAINED);
            row.put(Metric.ENABLED, state.path("portState").asText().equals("ENABLED") && !isDrained ? 1 : 0);
        }
        // An inactive link has light, and carries no cells.
        if (state.path("portActiveState").isBoolean()) {
            row.put(
                    Metric.ISOLATED,
                    up.asBoolean() && !state.path("portActiveState").booleanValue() ? 1 : 0);
        }
        Long mbps = SPEEDS.get(state.path("portSpeed").asText());
        if (isLink && linkSpeedBps > 0) {
            row.put(Metric.SPEED_BPS, linkSpeedBps);
        } else if (mbps != null) {
            row.put(Metric.SPEED_BPS, isLink ? payloadBps(mbps) : mbps * 1_000_000);
        }
        long thresholdBytes = Fields.UNSET;
        for (JsonNode group : state.path("pgConfigs")) {
            thresholdBytes = Math.max(
                    thresholdBytes,
                    Math.max(fields.of(group, "maxSharedXoffThresholdBytes"), fields.of(group, "staticLimitBytes")));
        }
        row.put(Metric.PAUSE_THRESHOLD_BYTES, thresholdBytes == 0 ? Fields.UNSET : thresholdBytes);
    }

    private long payloadBps(long laneMbps) {
        double overhead = laneMbps >= JERICHO3_LANE_MBPS ? JERICHO3_OVERHEAD : JERICHO2_OVERHEAD;
        long payloadBps = Math.round(laneMbps / overhead / 100) * 100_000_000;
        assumptions.add("Assumed " + payloadBps / 1e9 + " Gb/s for each fabric link of " + laneMbps / 1e3
                + " Gb/s, by FBOSS's own allowance for overhead.");
        return payloadBps;
    }

    /** FSDB repeats a pass until the agent publishes the next, so each is taken once. */
    private void writeCounters(AgentSample sample, long timeNs, FrameBuilder frame) {
        Map<String, Long> counted = new HashMap<>();
        sample.all(Struct.PORT_STATS).forEach((name, stats) -> {
            Kind kind = kindOf(name);
            long stampNs = AgentSample.stampNs(stats) == 0 ? timeNs : AgentSample.stampNs(stats);
            if (kind == null || counted.size() >= MAX_LINES) {
                return;
            }
            counted.put(name, stampNs);
            if (countedNs.getOrDefault(name, 0L) == stampNs) {
                return;
            }
            Row row = new Row(frame, kind, name, stampNs);
            row.put(Metric.IN_BYTES, fields.of(stats, "inBytes_"));
            row.put(Metric.OUT_BYTES, fields.of(stats, "outBytes_"));
            row.put(Metric.CRC_ERRORS, fields.of(stats, "inErrors_"));
            row.put(Metric.FEC_CORRECTED, fields.of(stats, "fecCorrectableErrors"));
            row.put(Metric.FEC_UNCORRECTED, fields.of(stats, "fecUncorrectableErrors"));
            row.put(Metric.PFC_IN_FRAMES, fields.sum(stats, "inPfc_"));
            row.put(Metric.PFC_OUT_FRAMES, fields.sum(stats, "outPfc_"));
            row.put(Metric.PFC_IN_NS, nanos(fields.sum(stats, "rxPfcDurationUsec_")));
            row.put(Metric.PFC_OUT_NS, nanos(fields.sum(stats, "txPfcDurationUsec_")));
            row.put(Metric.PFC_WATCHDOG_EVENTS, fields.of(stats, "pfcDeadlockDetection_"));
            row.put(Metric.DROPPED_PACKETS, fields.of(stats, "outCongestionDiscardPkts_"));
            row.put(Metric.DROPPED_BYTES, fields.sum(stats, "queueOutDiscardBytes_"));
            // It counts changes either way, the first of which is coming up.
            long changes = fields.of(
                    sample.all(Struct.PHY_STATS).getOrDefault(name, MissingNode.getInstance()), "linkFlapCount");
            row.put(Metric.FLAPS, changes == Fields.UNSET ? changes : changes / 2);
        });
        countedNs = counted.isEmpty() ? countedNs : counted;
    }

    private static long nanos(long micros) {
        return micros == Fields.UNSET ? micros : micros * 1000;
    }

    private record Row(FrameBuilder frame, Kind kind, String name, long timeNs) {
        void put(Metric metric, long value) {
            if (value != Fields.UNSET && metric.appliesTo(kind)) {
                frame.put(kind, name, timeNs, metric, value);
            }
        }
    }
}
