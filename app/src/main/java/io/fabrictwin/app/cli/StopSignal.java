package io.fabrictwin.app.cli;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Turns Ctrl-C and SIGTERM into a request to stop, which a command answers by finishing its work and returning. The
 * process then ends with the command's own status.
 */
public final class StopSignal implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final CountDownLatch RAISED = new CountDownLatch(1);

    private final Thread hook = new Thread(StopSignal::holdProcessOpen, "stop-signal");

    private StopSignal() {}

    static StopSignal listen() {
        StopSignal signal = new StopSignal();
        Runtime.getRuntime().addShutdownHook(signal.hook);
        return signal;
    }

    /** Ends the process. Once a signal has come, {@code System.exit} would block and lose the status. */
    public static void exit(int status) {
        if (RAISED.getCount() == 0) {
            Runtime.getRuntime().halt(status);
        }
        System.exit(status);
    }

    boolean isRaised() {
        return RAISED.getCount() == 0;
    }

    /** Returns whether a stop was asked for within the time. An interrupt counts as one. */
    boolean await(Duration time) {
        try {
            return RAISED.await(time.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            return true;
        }
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException alreadyStopping) {
            RAISED.countDown();
        }
    }

    private static void holdProcessOpen() {
        RAISED.countDown();
        try {
            Thread.sleep(PATIENCE.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
