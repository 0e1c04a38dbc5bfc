package io.fabrictwin.schemas.telemetry;

import org.jspecify.annotations.Nullable;

/**
 * How collection from one target is going. Sent once a window for every configured target, so that silence is data.
 *
 * @param device the target's name
 * @param protocol such as {@code gnmi} or {@code snmp}
 * @param clockSkewNs the device's clock less the collector's
 * @param lastError empty where there was none; never holds a secret
 */
public record TargetStatus(
        String collector,
        long arrivalNs,
        String device,
        String protocol,
        State state,
        @Nullable Long lastDataNs,
        @Nullable Long clockSkewNs,
        Counts counts,
        String lastError)
        implements Telemetry {

    /** With this in place of a last error, where it has none. */
    public TargetStatus orError(String error) {
        return lastError.isEmpty()
                ? new TargetStatus(
                        collector, arrivalNs, device, protocol, state, lastDataNs, clockSkewNs, counts, error)
                : this;
    }

    /** Ordinals are stored: append, never reorder. */
    public enum State {
        DISCONNECTED,
        /** A session is open, but the device has not yet sent its whole state. */
        CONNECTED,
        SYNCED,
        /** The target was taken out of the config. This is its last status. */
        REMOVED
    }

    /** Totals since the collector started. */
    public record Counts(long mappedValues, long unmappedValues, long badValues, long droppedFrames) {
        public static final Counts NONE = new Counts(0, 0, 0, 0);
    }
}
