package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.mapping.Directory;
import io.fabrictwin.collectors.mapping.PathMapper;
import io.fabrictwin.collectors.mapping.Request;
import io.fabrictwin.collectors.session.Feed;
import io.fabrictwin.schemas.wire.gnmi.GetResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Maps what comes over one connection, and sends a frame once a sample is over: when the box falls quiet, or has talked
 * for half a window. Thread-safe.
 */
final class Intake implements AutoCloseable {
    private static final long MIN_QUIET_NS = 10_000_000;
    private static final long MAX_QUIET_NS = 200_000_000;
    private static final Duration MIN_EXPIRY = Duration.ofMinutes(15);

    private final Feed feed;
    private final Plan plan;
    private final PathMapper mapper;
    private final long intervalNs;
    private final long quietNs;
    private final long longestQuietNs;
    private final List<Request> ofChangesOnly;
    private long messages;
    private long messagesAtLastLook;

    /** When the first message of the sample that is being gathered arrived, or 0. */
    private long gatheringSinceNs;

    private long holdUntilNs;
    private long restatedNs;
    private boolean toldOfStamps;
    private boolean closed;

    Intake(Feed feed, Plan plan) {
        this.feed = feed;
        this.plan = plan;
        mapper = new PathMapper(
                feed.device(),
                plan.profile(),
                plan.options().mapping(),
                feed.shared(Directory.class, Directory::new),
                feed.tally(),
                feed::send);
        intervalNs = plan.interval().toNanos();
        quietNs = Math.max(MIN_QUIET_NS, Math.min(intervalNs / 20, MAX_QUIET_NS));
        List<Request> requests = plan.profile().requests();
        longestQuietNs = requests.stream()
                .mapToLong(request -> plan.longestQuiet(request).toNanos())
                .max()
                .orElse(intervalNs);
        ofChangesOnly = requests.stream().filter(plan::sendsOnlyChanges).toList();
        holdUntilNs = plan.profile().awaitsNames() ? Long.MAX_VALUE : 0;
    }

    synchronized PathMapper.Content receive(byte[] bytes, int length) {
        return closed ? PathMapper.Content.NOTHING : mapper.response(bytes, length, gather());
    }

    synchronized void receive(GetResponse response) {
        response.getNotificationList().forEach(notification -> mapper.notification(notification, gather()));
    }

    /** The box has sent its whole state, so names need not be waited for. */
    synchronized void synced() {
        holdUntilNs = 0;
    }

    synchronized void stopAwaitingNames() {
        mapper.stopAwaitingNames();
    }

    /** Call it only while the box is talking: silence says nothing of what it has. */
    synchronized void expire() {
        mapper.expire(feed.nowNs() - Math.max(MIN_EXPIRY.toNanos(), 3 * longestQuietNs));
    }

    /** Sends what is left. */
    @Override
    public synchronized void close() {
        if (!closed && holdUntilNs == 0) {
            mapper.flush();
        }
        closed = true;
    }

    private long gather() {
        messages++;
        if (gatheringSinceNs == 0) {
            gatheringSinceNs = feed.nowNs();
            holdUntilNs = Math.min(
                    holdUntilNs, gatheringSinceNs + plan.options().timeout().toNanos());
            lookLater();
        }
        return gatheringSinceNs;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task has no result, and reports its own failure.
    private void lookLater() {
        messagesAtLastLook = messages;
        feed.timer().schedule(this::look, quietNs, TimeUnit.NANOSECONDS);
    }

    private synchronized void look() {
        if (closed) {
            return;
        }
        long nowNs = feed.nowNs();
        boolean isTalking = messages != messagesAtLastLook && Math.abs(nowNs - gatheringSinceNs) < intervalNs / 2;
        if (isTalking || nowNs < holdUntilNs) {
            lookLater();
            return;
        }
        long sampleNs = gatheringSinceNs;
        gatheringSinceNs = 0;
        try {
            send(sampleNs);
        } catch (RuntimeException e) {
            feed.problem("a sample could not be sent: " + e);
        }
    }

    private void send(long sampleNs) {
        long almostAnIntervalNs = intervalNs - intervalNs / 4;
        if (sampleNs - restatedNs >= almostAnIntervalNs) {
            restatedNs = sampleNs;
            for (Request request : ofChangesOnly) {
                long lapseNs = 2 * plan.longestQuiet(request).toNanos();
                mapper.restate(request, sampleNs - lapseNs, sampleNs - almostAnIntervalNs);
            }
        }
        mapper.flush();
        long newestNs = mapper.takeNewestTimeNs();
        if (newestNs != 0 && holdUntilNs == 0) {
            feed.clockSkew(newestNs - sampleNs);
        }
        holdUntilNs = 0;
        if (!toldOfStamps && mapper.repairedStamps() > 0) {
            toldOfStamps = true;
            feed.problem("its timestamps are missing or not in nanoseconds, and are repaired ("
                    + mapper.repairedStamps() + " at first sight); timestamp-unit overrides the guess");
        }
    }
}
