package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.session.Backoff;
import io.fabrictwin.collectors.session.SampleSink;
import io.fabrictwin.collectors.session.Session;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connects to a device again and again. Its thread only asks and waits: data is mapped on gRPC's
 * network threads.
 */
final class GnmiSession implements Session {
    private static final Logger LOG = LoggerFactory.getLogger(GnmiSession.class);
    private static final int STACK_BYTES = 512 << 10;
    private static final Duration MIN_RETRY_TIMER = Duration.ofSeconds(2);
    private static final Duration MAX_RETRY_TIMER = Duration.ofSeconds(10);
    private static final Duration MAX_KEEPALIVE = Duration.ofHours(2);

    /** An attempt that lasted this long ends a run of failures. A box that syncs and hangs up does not. */
    private static final Duration STEADY = Duration.ofSeconds(10);

    private final GnmiSource source;
    private final SampleSink sink;
    private final Thread thread;
    private final Backoff afterLoss;
    private final Backoff afterRefusal = new Backoff(Duration.ofMinutes(1));
    private Duration keepalive;

    GnmiSession(GnmiSource source, SampleSink sink) {
        this.source = source;
        this.sink = sink;
        thread = new Thread(null, this::run, "gnmi-" + sink.device(), STACK_BYTES);
        thread.setDaemon(true);
        keepalive = source.options().keepalive();
        Duration byInterval =
                Collections.min(List.of(MAX_RETRY_TIMER, Collections.max(List.of(MIN_RETRY_TIMER, sink.interval()))));
        afterLoss = new Backoff(
                source.options().retryTimer().isZero()
                        ? byInterval
                        : source.options().retryTimer());
    }

    void start() {
        thread.start();
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private void run() {
        try {
            while (!Thread.interrupted()) {
                TimeUnit.NANOSECONDS.sleep(attempt().toNanos());
            }
        } catch (InterruptedException e) {
            LOG.debug("{}: stopped", sink.device());
        }
    }

    /** Returns how long to wait before the next. */
    private Duration attempt() throws InterruptedException {
        long syncedNs = 0;
        Failure failure;
        try (Connection connection = Connection.to(source, keepalive);
                ConnectionAttempt attempt = new ConnectionAttempt(connection, sink)) {
            sink.connected();
            if (!attempt.sync()) {
                sink.problem(attempt.unsynced());
            }
            if (!attempt.refusals().isEmpty()) {
                sink.problem(String.join("; ", attempt.refusals()));
            }
            syncedNs = System.nanoTime();
            failure = attempt.follow();
        } catch (Failure e) {
            failure = e;
        } catch (RuntimeException e) {
            LOG.debug("{}: unexpected failure", sink.device(), e);
            failure = new Failure(
                    Failure.Type.LOST, source.options().credentials().redact(e.toString()));
        }
        if (syncedNs != 0 && System.nanoTime() - syncedNs > STEADY.toNanos()) {
            afterLoss.reset();
            afterRefusal.reset();
        }
        return report(failure);
    }

    private Duration report(Failure failure) {
        String remedy = "";
        boolean isLost = failure.type == Failure.Type.LOST || failure.type == Failure.Type.TOO_MANY_PINGS;
        Duration wait = isLost ? afterLoss.next() : afterRefusal.next();
        if (failure.type == Failure.Type.LOGIN_REFUSED
                && source.options().credentials().namesAnAccount()) {
            wait = Backoff.AFTER_REFUSED_LOGIN;
            remedy = "; the next attempt is in " + Failure.seconds(wait) + ", to spare the account";
        } else if (failure.type == Failure.Type.TOO_MANY_PINGS) {
            keepalive = Collections.min(List.of(keepalive.multipliedBy(2), MAX_KEEPALIVE));
            remedy = "; they are now " + Failure.seconds(keepalive) + " apart (keepalive)";
        }
        sink.disconnected(failure.reason() + remedy);
        return wait;
    }
}
