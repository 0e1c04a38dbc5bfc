package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.session.Backoff;
import io.fabrictwin.collectors.session.Feed;
import io.fabrictwin.collectors.session.Session;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Visits a box again and again, whatever ended the last visit. Its thread only asks and waits: data is mapped on gRPC's
 * network threads.
 */
final class GnmiSession implements Session {
    private static final Logger LOG = LoggerFactory.getLogger(GnmiSession.class);
    private static final int STACK_BYTES = 512 << 10;
    private static final Duration MIN_RETRY_TIMER = Duration.ofSeconds(2);
    private static final Duration MAX_RETRY_TIMER = Duration.ofSeconds(10);
    private static final Duration MAX_KEEPALIVE = Duration.ofHours(2);

    /** A visit that lasted this long ends a run of failures. A box that syncs and hangs up does not. */
    private static final Duration STEADY = Duration.ofSeconds(10);

    private final GnmiSource source;
    private final Feed feed;
    private final Thread thread;
    private final Backoff afterLoss;
    private final Backoff afterRefusal = new Backoff(Duration.ofMinutes(1));
    private Duration keepalive;

    GnmiSession(GnmiSource source, Feed feed) {
        this.source = source;
        this.feed = feed;
        thread = new Thread(null, this::run, "gnmi-" + feed.device(), STACK_BYTES);
        thread.setDaemon(true);
        keepalive = source.options().keepalive();
        Duration byInterval =
                Collections.min(List.of(MAX_RETRY_TIMER, Collections.max(List.of(MIN_RETRY_TIMER, feed.interval()))));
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
                TimeUnit.NANOSECONDS.sleep(visit().toNanos());
            }
        } catch (InterruptedException e) {
            LOG.debug("{}: stopped", feed.device());
        }
    }

    /** Returns how long to wait before the next. */
    private Duration visit() throws InterruptedException {
        long syncedNs = 0;
        Failure failure;
        try (Connection connection = Connection.to(source, keepalive);
                Visit visit = new Visit(connection, source.options(), feed)) {
            feed.connected();
            if (!visit.sync()) {
                feed.problem(visit.unsynced());
            }
            if (!visit.refusals().isEmpty()) {
                feed.problem(String.join("; ", visit.refusals()));
            }
            syncedNs = System.nanoTime();
            failure = visit.follow();
        } catch (Failure e) {
            failure = e;
        } catch (RuntimeException e) {
            LOG.debug("{}: unexpected failure", feed.device(), e);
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
        Duration wait = failure.type == Failure.Type.REFUSED ? afterRefusal.next() : afterLoss.next();
        if (failure.type == Failure.Type.LOGIN_REFUSED) {
            wait = Backoff.AFTER_REFUSED_LOGIN;
            remedy = "; the next attempt is in " + Failure.seconds(wait) + ", to spare the account";
        } else if (failure.type == Failure.Type.TOO_MANY_PINGS) {
            keepalive = Collections.min(List.of(keepalive.multipliedBy(2), MAX_KEEPALIVE));
            remedy = "; they are now " + Failure.seconds(keepalive) + " apart (keepalive)";
        }
        feed.disconnected(failure.reason() + remedy);
        return wait;
    }
}
