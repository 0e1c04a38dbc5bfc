package io.fabrictwin.operations.cabling;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.twin.cabling.KnownEnds;
import org.jspecify.annotations.Nullable;

/**
 * Where a technician finds a cable. A text that neither the box nor the plan gives is empty.
 *
 * @param near the end that was asked about
 * @param far null where it is not known
 * @param label what the plan has written on the cable
 */
public record CableLocation(End near, @Nullable End far, String label) {
    /**
     * One end of it.
     *
     * @param end as the twin names it
     * @param faceplate the port's label on the front panel
     * @param serial of its optic
     */
    public record End(Endpoint end, String faceplate, String rack, String serial) {
        /** Such as {@code ncp-3 port Fabric7 (rack R12)}, or the twin's name where the faceplate is not known. */
        public String describe() {
            return (faceplate.isEmpty() ? end.toString() : KnownEnds.box(end.device()) + " port " + faceplate)
                    + (rack.isEmpty() ? "" : " (rack " + rack + ")");
        }

        private boolean addsToName() {
            return !faceplate.isEmpty() || !rack.isEmpty();
        }
    }

    /** Such as {@code cable C-17, from ncp-3 port Fabric7 (rack R12) to ncf-1 port Fabric4 (rack R20)}. */
    public String describe() {
        String from = label.isEmpty() ? "" : "cable " + label + (far == null ? ", at " : ", from ");
        return from + near.describe() + (far == null ? "" : " to " + far.describe());
    }

    /** Whether it tells more than the twin's names of the two ends do. */
    public boolean addsToNames() {
        return !label.isEmpty() || near.addsToName() || (far != null && far.addsToName());
    }

    /** One of its two ends. */
    public End end(Endpoint end) {
        return far != null && far.end().equals(end) ? far : near;
    }
}
