package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.twin.incidents.Finding;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the third stage is told of one leaf's queues in one window.
 *
 * @param traffic null where the leaf itself did not report
 * @param ungrantedBps for each sender that this leaf holds back, what it offers in a burst and is not granted
 * @param leastDrainBps the lowest rate at which any of its ports may drain
 * @param spanNs the time that its slowest sender's VOQ counters cover, where that is several windows; otherwise 0
 */
record LeafSummary(
        @Nullable LatencyWindow latency,
        @Nullable Traffic traffic,
        Map<String, Double> ungrantedBps,
        double leastDrainBps,
        List<Finding> findings,
        long spanNs) {

    /**
     * A leaf's own totals, as mean rates. What is not known is NaN.
     *
     * @param sentBps into the fabric
     * @param receivedBps from the fabric
     * @param localBps between its own ports
     */
    record Traffic(boolean seesVoqs, Demand up, Demand down, double sentBps, double receivedBps, double localBps) {}

    /** Pause frames tell a slow receiver, and VOQ counters the other causes. */
    List<Finding> spannedFindings() {
        return findings.stream()
                .map(finding -> finding.kind() == IncidentKind.SLOW_RECEIVER ? finding : finding.spanning(spanNs))
                .toList();
    }

    byte[] toBytes() {
        Encoder out = new Encoder().flag(latency != null);
        if (latency != null) {
            out.bytes(latency.toByteArray());
        }
        out.flag(traffic != null);
        if (traffic != null) {
            traffic.up().write(out.flag(traffic.seesVoqs()));
            traffic.down().write(out);
            out.real(traffic.sentBps()).real(traffic.receivedBps()).real(traffic.localBps());
        }
        out.map(ungrantedBps, (bps, to) -> to.real(bps)).real(leastDrainBps);
        return out.list(
                        findings,
                        (finding, to) -> to.choice(finding.kind())
                                .text(finding.subject())
                                .text(finding.summary())
                                .texts(finding.evidence())
                                .bytes(finding.impact().toByteArray()))
                .number(spanNs)
                .toBytes();
    }

    static LeafSummary from(byte[] bytes) {
        Decoder in = new Decoder(bytes);
        LatencyWindow latency = in.flag() ? in.message(LatencyWindow.parser()) : null;
        Traffic traffic = in.flag()
                ? new Traffic(in.flag(), Demand.read(in), Demand.read(in), in.real(), in.real(), in.real())
                : null;
        Map<String, Double> ungrantedBps = new TreeMap<>();
        in.map(ungrantedBps, (sender, from) -> from.real());
        // A note that an earlier release left in Kafka ends after its findings.
        return new LeafSummary(
                latency,
                traffic,
                ungrantedBps,
                in.real(),
                in.list(LeafSummary::finding),
                in.hasMore() ? in.number() : 0);
    }

    private static Finding finding(Decoder in) {
        IncidentKind kind = in.choice(List.of(IncidentKind.values()));
        return new Finding(kind, in.text(), "", in.text(), in.texts(), in.message(Impact.parser()));
    }
}
