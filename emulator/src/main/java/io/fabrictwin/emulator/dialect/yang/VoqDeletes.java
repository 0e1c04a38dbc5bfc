package io.fabrictwin.emulator.dialect.yang;

import io.fabrictwin.emulator.dialect.model.Numbering;
import io.fabrictwin.emulator.dialect.model.Row;
import io.fabrictwin.emulator.dialect.model.VoqIndex;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** When the credit watchdog last emptied a VOQ toward each egress queue. EOS shows that at the egress, whichever chip it was. */
public final class VoqDeletes {
    private final Numbering numbering;
    private final Map<Integer, Delete> lastByQueue = new HashMap<>();
    private final Map<Integer, Frame> polledByDevice = new HashMap<>();

    record Delete(long timeNs, int ingressDevice) {}

    public VoqDeletes(Numbering numbering) {
        this.numbering = numbering;
    }

    void poll(int device, Frame now) {
        Frame before = polledByDevice.put(device, now);
        List<Row> earlier = before == null ? List.of() : Row.all(before, Kind.VOQ);
        for (Row voq : Row.all(now, Kind.VOQ)) {
            if (voq.index() < earlier.size()
                    && voq.number(Metric.WATCHDOG_DELETES)
                            > earlier.get(voq.index()).number(Metric.WATCHDOG_DELETES)) {
                lastByQueue.put(
                        VoqIndex.queue(numbering.egressPort(voq.name()), Numbering.trafficClass(voq.name())),
                        new Delete(voq.timeNs(), device));
            }
        }
    }

    @Nullable
    Delete last(int egressPort, int trafficClass) {
        return lastByQueue.get(VoqIndex.queue(egressPort, trafficClass));
    }
}
