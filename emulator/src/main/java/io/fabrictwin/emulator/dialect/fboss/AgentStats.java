package io.fabrictwin.emulator.dialect.fboss;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabrictwin.emulator.dialect.model.Numbering;
import io.fabrictwin.emulator.dialect.model.PolledPeaks;
import io.fabrictwin.emulator.dialect.model.Poller;
import io.fabrictwin.emulator.dialect.model.Row;
import io.fabrictwin.emulator.dialect.model.VoqIndex;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The agent's counters as FSDB holds them, at the agent's default intervals. Every pass stamps them all anew. */
final class AgentStats {
    static final int LOSSLESS_PRIORITY = 2;

    private static final int PUBLISH_S = 5;
    private static final int FEC_S = 10;
    private static final long PACKET_BYTES = 4096;
    private static final long SECOND_NS = 1_000_000_000L;

    private final Numbering numbering;
    private final Topology topology;
    private final int device;
    private final boolean withIdleVoqs;
    private final VoqIndex voqs;
    private final Poller publishing;
    private final Poller fecPoller;
    private final Poller voqPoller;
    private final PolledPeaks peaks;
    private final PolledPeaks waits;
    private Supplier<String> published = () -> "";
    private @Nullable String printed;

    AgentStats(Numbering numbering, int device, boolean withIdleVoqs) {
        this.numbering = numbering;
        this.device = device;
        this.withIdleVoqs = withIdleVoqs;
        topology = numbering.topology;
        voqs = new VoqIndex(numbering);
        publishing = new Poller(PUBLISH_S, device);
        fecPoller = new Poller(FEC_S, device);
        voqPoller = new Poller(PolledPeaks.PERIOD_S, PolledPeaks.PERIOD_S / 2, device);
        peaks = new PolledPeaks(Kind.VOQ, Metric.PEAK_BYTES, device);
        waits = new PolledPeaks(Kind.VOQ, Metric.WAIT_AT_LEAST_NS, device);
    }

    void poll(Frame now) {
        peaks.take(now);
        waits.take(now);
        Frame fec = fecPoller.latest(now);
        Frame voqCounters = voqPoller.latest(now);
        if (publishing.isDue(now)) {
            publishing.latest(now);
            published = () -> stats(now, fec, voqCounters).toString();
            printed = null;
        }
    }

    /** It is printed only when somebody asks. */
    String published() {
        printed = printed == null ? published.get() : printed;
        return printed;
    }

    private ObjectNode stats(Frame now, Frame fec, Frame voqCounters) {
        long stampS = Row.device(now).timeNs() / SECOND_NS;
        ObjectNode stats = JsonNodeFactory.instance.objectNode();
        ObjectNode lines = stats.putObject("hwPortStats");
        ObjectNode phys = stats.putObject("phyStats");
        for (Kind kind : List.of(Kind.PORT, Kind.LINK)) {
            for (Row line : Row.all(now, kind)) {
                String name = kind == Kind.PORT
                        ? FbossBox.portName(numbering, numbering.port(device, line))
                        : FbossBox.linkName(line.index());
                ObjectNode fields = lines.putObject(name)
                        .put("inBytes_", line.number(Metric.IN_BYTES))
                        .put("outBytes_", line.number(Metric.OUT_BYTES))
                        .put("inErrors_", line.number(Metric.CRC_ERRORS))
                        .put("outCongestionDiscardPkts_", kind == Kind.PORT ? 0 : -1)
                        .put("timestamp_", stampS)
                        .put("portName_", name);
                Row atFecPoll = new Row(fec, fec.readings(kind), line.index());
                fields.put("fecCorrectableErrors", atFecPoll.number(Metric.FEC_CORRECTED))
                        .put("fecUncorrectableErrors", atFecPoll.number(Metric.FEC_UNCORRECTED));
                if (kind == Kind.PORT) {
                    addPauses(line, fields);
                }
                phys.putObject(name).put("linkFlapCount", 2 * line.number(Metric.FLAPS) + line.number(Metric.UP));
            }
        }
        if (topology.role(device) == Role.LEAF) {
            ObjectNode systemPorts = systemPorts(now, voqCounters, stampS);
            stats.set("sysPortStats", systemPorts);
            stats.putObject("sysPortStatsMap").set("0", systemPorts);
        }
        return stats;
    }

    private static void addPauses(Row port, ObjectNode fields) {
        String priority = Integer.toString(LOSSLESS_PRIORITY);
        fields.putObject("inPfc_").put(priority, port.number(Metric.PFC_IN_FRAMES));
        fields.putObject("outPfc_").put(priority, port.number(Metric.PFC_OUT_FRAMES));
        fields.putObject("rxPfcDurationUsec_").put(priority, port.number(Metric.PFC_IN_NS) / 1000);
        fields.putObject("txPfcDurationUsec_").put(priority, port.number(Metric.PFC_OUT_NS) / 1000);
        fields.put("pfcDeadlockDetection_", port.number(Metric.PFC_WATCHDOG_EVENTS));
    }

    /** Only the queues that are configured are read. Here those are the first, and any that a job uses. */
    private ObjectNode systemPorts(Frame now, Frame voqCounters, long stampS) {
        ObjectNode byName = JsonNodeFactory.instance.objectNode();
        for (int port = 0; port < topology.ports(); port++) {
            String name = topology.deviceName(topology.leafOf(port)) + ":" + FbossBox.portName(numbering, port);
            for (int queue = 0; queue < Scenario.CLASSES; queue++) {
                Row voq = voqs.find(now, port, queue);
                if (voq != null || (withIdleVoqs && queue == 0)) {
                    ObjectNode fields = byName.withObjectProperty(name)
                            .put("timestamp_", stampS)
                            .put("portName_", name);
                    addQueue(
                            fields,
                            Integer.toString(queue),
                            voq,
                            voqs.find(voqCounters, port, queue),
                            topology.leafOf(port) == device);
                }
            }
        }
        return byName;
    }

    /** The wait is given as the limit where none passed it, and as the largest 32-bit number where one did. */
    private void addQueue(ObjectNode fields, String queue, @Nullable Row voq, @Nullable Row counted, boolean isLocal) {
        fields.withObjectProperty("queueOutBytes_").put(queue, counted == null ? 0 : counted.number(Metric.OUT_BYTES));
        fields.withObjectProperty("queueOutDiscardBytes_").put(queue, 0);
        fields.withObjectProperty("queueCreditWatchdogDeletedPackets_")
                .put(queue, counted == null ? 0 : counted.number(Metric.DROPPED_BYTES) / PACKET_BYTES);
        fields.withObjectProperty("queueWatermarkBytes_")
                .put(queue, voq == null ? 0 : Objects.requireNonNullElse(peaks.of(voq), 0L));
        Long waitNs = voq == null ? null : waits.of(voq);
        if (waitNs != null) {
            int limitNs = FbossBox.waitLimitNs(isLocal);
            fields.withObjectProperty("queueLatencyWatermarkNsec_")
                    .put(queue, waitNs == 0 ? 0 : waitNs <= limitNs ? limitNs : Integer.MAX_VALUE);
        }
    }
}
