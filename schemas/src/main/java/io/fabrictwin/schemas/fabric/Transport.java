package io.fabrictwin.schemas.fabric;

/** How traffic crosses the fabric. */
public enum Transport {
    /** Cells, credited by the egress port and sprayed evenly over every live link. */
    SCHEDULED,
    /** Flows hashed onto paths. */
    ECMP,
    /** Each packet to the least-loaded path, with credits on each link. */
    ADAPTIVE
}
