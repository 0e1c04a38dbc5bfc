package io.fabrictwin.schemas.telemetry;

/**
 * One record of a collector's stream. Records are immutable.
 *
 * <p>Windows are cut by arrival time, which is the collector's clock, so that one device's wrong clock moves nothing
 * else. Rates are computed from device time.
 */
public sealed interface Telemetry permits Frame, Tick, TargetStatus {

    /** The collector that sent it. A file is one collector. */
    String collector();

    /** When the collector had it, in Unix nanoseconds. */
    long arrivalNs();
}
