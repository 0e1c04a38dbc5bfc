package io.fabrictwin.schemas.fabric;

import io.fabrictwin.schemas.catalogue.Endpoint;

/**
 * A cable as a plan lists it, between two boxes or from a port to a host. A text that the plan does not give is empty.
 *
 * @param speedBps what is usable for payload, each way; 0 where the plan gives none
 * @param label what is written on the cable
 */
public record PlannedCable(End a, End b, long speedBps, String label, Listing listing) {
    /**
     * One end, and where to find it.
     *
     * @param endpoint its name is empty where any port of the device will do
     * @param faceplate the port's label on the front panel
     */
    public record End(Endpoint endpoint, String faceplate, String rack) {
        public static End of(Endpoint endpoint) {
            return new End(endpoint, "", "");
        }

        public End at(Endpoint other) {
            return new End(other, faceplate, rack);
        }
    }

    /** How much its being listed says. */
    public enum Listing {
        /** In a plan of this fabric, by the names that its boxes report. */
        PLAN,
        /** In a site's inventory, which also holds other devices' cables, and may lack some of the fabric's. */
        INVENTORY,
        /** As in an inventory, and it need not be plugged in. */
        OPTIONAL
    }

    public static PlannedCable of(Cable cable) {
        return new PlannedCable(End.of(cable.a()), End.of(cable.b()), cable.speedBps(), "", Listing.PLAN);
    }

    public Cable cable() {
        return new Cable(a.endpoint, b.endpoint, speedBps);
    }

    public PlannedCable between(End first, End second) {
        return new PlannedCable(first, second, speedBps, label, listing);
    }
}
