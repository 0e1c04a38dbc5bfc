package io.fabrictwin.emulator.dialect.yang;

import io.fabrictwin.emulator.dialect.model.Box;
import io.fabrictwin.emulator.dialect.model.Numbering;
import io.fabrictwin.emulator.dialect.model.Row;
import io.fabrictwin.emulator.dialect.model.Snapshot;
import io.fabrictwin.emulator.dialect.model.VoqIndex;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;

/** SR Linux's samples of the depth of each egress queue, over all slots: one a second, for the last minute. */
final class DepthSamples {
    private static final int KEPT = 60;

    private final Numbering numbering;
    private final Box box;
    private final Deque<Map<Integer, Long>> samples = new ArrayDeque<>();

    DepthSamples(Numbering numbering, Box box) {
        this.numbering = numbering;
        this.box = box;
    }

    void take(Snapshot now) {
        Map<Integer, Long> depths = new HashMap<>();
        for (int device : box.devices()) {
            Frame frame = now.frame(device);
            for (Row voq : frame == null ? List.<Row>of() : Row.all(frame, Kind.VOQ)) {
                depths.merge(
                        VoqIndex.queue(numbering.egressPort(voq.name()), Numbering.trafficClass(voq.name())),
                        voq.number(Metric.DEPTH_BYTES),
                        Long::sum);
            }
        }
        samples.add(depths);
        if (samples.size() > KEPT) {
            samples.remove();
        }
    }

    /** Empty for a queue that no job uses. */
    Optional<LongSummaryStatistics> of(int egressPort, int trafficClass) {
        int queue = VoqIndex.queue(egressPort, trafficClass);
        return samples.isEmpty() || !samples.getLast().containsKey(queue)
                ? Optional.empty()
                : Optional.of(samples.stream()
                        .mapToLong(depths -> depths.getOrDefault(queue, 0L))
                        .summaryStatistics());
    }
}
