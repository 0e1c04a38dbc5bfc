package io.fabrictwin.emulator.dialect.model;

import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds one leaf's VOQs by egress port and class. The engine reports only those that a job uses, always in one order. */
public final class VoqIndex {
    private final Numbering numbering;
    private final Map<Integer, Integer> rowByQueue = new HashMap<>();

    public VoqIndex(Numbering numbering) {
        this.numbering = numbering;
    }

    /** Null for an idle VOQ. */
    public @Nullable Row find(Frame frame, int egressPort, int trafficClass) {
        Readings voqs = frame.readings(Kind.VOQ);
        for (int row = rowByQueue.size(); row < voqs.rows(); row++) {
            rowByQueue.put(queue(numbering.egressPort(voqs.name(row)), Numbering.trafficClass(voqs.name(row))), row);
        }
        Integer row = rowByQueue.get(queue(egressPort, trafficClass));
        return row == null || row >= voqs.rows() ? null : new Row(frame, voqs, row);
    }

    /** A number for each VOQ of a leaf, from 0. */
    public static int queue(int egressPort, int trafficClass) {
        return egressPort * Scenario.CLASSES + trafficClass;
    }
}
