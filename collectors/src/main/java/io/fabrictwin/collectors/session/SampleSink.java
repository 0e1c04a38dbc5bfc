package io.fabrictwin.collectors.session;

import io.fabrictwin.schemas.telemetry.Frame;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;

/** What a {@link Session} reports to, and what it gets from the collector. Thread-safe. */
public interface SampleSink {

    /** The target's name, which is the device's. The chips of a box are named {@code target/chip}. */
    String device();

    /** How often to sample, which is also the length of a window. */
    Duration interval();

    /** The collector's clock, in Unix nanoseconds. */
    long nowNs();

    /** Sends a frame. Its collector and arrival time are stamped here, whatever it held. */
    void send(Frame frame);

    /** The device answered, and has yet to send its whole state. */
    void connected();

    /** The device has sent its whole state. */
    void synced();

    /** The device is lost, for a reason that holds no secret. */
    void disconnected(String reason);

    /** Trouble that leaves the session running. It becomes the status's last error. */
    void problem(String reason);

    /** The device's clock less the collector's. */
    void clockSkew(long skewNs);

    /** Where the session counts what it read. */
    Tally tally();

    /** A timer that all sessions share. Its tasks must not block. */
    ScheduledExecutorService timer();

    /** The collector's one instance of a type, made on first use and closed with it if it is {@link AutoCloseable}. */
    <T> T shared(Class<T> type, Supplier<T> factory);
}
