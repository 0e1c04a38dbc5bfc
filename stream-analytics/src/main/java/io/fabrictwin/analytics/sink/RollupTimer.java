package io.fabrictwin.analytics.sink;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.schemas.input.UnavailableException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has the store roll up finished minutes and hours, on a thread of its own so that inserts never wait for it. */
public final class RollupTimer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RollupTimer.class);
    private static final int EVERY_SECONDS = 10;

    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread thread;

    private RollupTimer(Store store) {
        thread = new Thread(() -> run(store), "rollups");
    }

    public static RollupTimer start(Store store) {
        RollupTimer timer = new RollupTimer(store);
        timer.thread.setDaemon(true);
        timer.thread.start();
        return timer;
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            thread.join(TimeUnit.SECONDS.toMillis(EVERY_SECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run(Store store) {
        boolean failing = false;
        try {
            while (!closed.await(EVERY_SECONDS, TimeUnit.SECONDS)) {
                try {
                    store.rollUp();
                    failing = false;
                } catch (UnavailableException e) {
                    if (!failing) {
                        LOG.warn("rollups wait: {}", e.getMessage());
                    }
                    failing = true;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
