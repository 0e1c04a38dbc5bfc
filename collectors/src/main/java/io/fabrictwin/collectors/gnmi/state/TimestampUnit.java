package io.fabrictwin.collectors.gnmi.state;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a box's timestamps count. The specification says nanoseconds, and not every box agrees. */
public enum TimestampUnit {
    /** Whichever unit puts the stamp in this century. */
    AUTO(1),
    NS(1),
    US(1_000),
    MS(1_000_000),
    S(1_000_000_000),
    /** The box's stamps are ignored. */
    ARRIVAL(0);

    private static final long YEAR_2000_NS = 946_684_800_000_000_000L;
    private static final long YEAR_2100_NS = 4_102_444_800_000_000_000L;

    private final long ns;

    TimestampUnit(long ns) {
        this.ns = ns;
    }

    /** A stamp that is missing, or that no unit can make a time, becomes the arrival time. */
    long toNs(long stamp, long arrivalNs) {
        if (this == AUTO && stamp < YEAR_2000_NS) {
            for (TimestampUnit unit : List.of(US, MS, S)) {
                if (stamp >= YEAR_2000_NS / unit.ns && stamp < YEAR_2100_NS / unit.ns) {
                    return stamp * unit.ns;
                }
            }
        }
        return this == ARRIVAL || stamp <= 0 || stamp > YEAR_2100_NS / ns ? arrivalNs : stamp * ns;
    }

    /** A time that a leaf gives in any unit, or 0 where it is no time of this century. */
    static long ofLeaf(@Nullable String text) {
        try {
            long timeNs = text == null
                    ? 0
                    : AUTO.toNs(text.contains(".") ? (long) Double.parseDouble(text) : Long.parseLong(text), 0);
            return timeNs < YEAR_2000_NS ? 0 : timeNs;
        } catch (NumberFormatException e) {
            return 0;
        }
    }
}
