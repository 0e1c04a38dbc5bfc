package io.fabrictwin.schemas.fabric;

import java.util.Locale;

/** How traffic crosses the fabric. Recordings, topics and the store keep these names. */
public enum Transport {
    /** Cells, credited by the egress port and sprayed evenly over every live link. */
    SCHEDULED,
    /** RoCE flows hashed onto paths, kept lossless by PFC. */
    ECMP,
    /** The same without PFC: a full queue drops, and the sender resends. */
    ECMP_LOSSY,
    /** Each packet to the least-loaded path, with credits on each link. */
    ADAPTIVE,
    /** Ultra Ethernet: hosts spray packets over the paths, and a full queue trims them. */
    UEC;

    /** As users type it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
