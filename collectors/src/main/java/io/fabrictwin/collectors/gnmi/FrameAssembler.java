package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.gnmi.decode.PathMapper;
import io.fabrictwin.collectors.gnmi.profile.PathRequest;
import io.fabrictwin.collectors.names.Directory;
import io.fabrictwin.collectors.session.SampleSink;
import io.fabrictwin.gnmi.wire.GetResponse;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Maps what comes over one connection, and sends a frame once a sample is over: when the box falls quiet, or has talked
 * for half a window. Thread-safe.
 */
final class FrameAssembler implements AutoCloseable {
    private static final long MIN_QUIET_NS = 10_000_000;
    private static final long MAX_QUIET_NS = 200_000_000;
    private static final Duration MIN_EXPIRY = Duration.ofMinutes(15);

    private final SampleSink sink;
    private final SubscriptionPlan plan;
    private final PathMapper mapper;
    private final long intervalNs;
    private final long quietNs;
    private final long longestQuietNs;
    private final List<PathRequest> ofChangesOnly;
    private final long[] restatedNs;
    private long messages;
    private long messagesAtLastLook;

    /** When the first message of the sample that is being gathered arrived, or 0. */
    private long gatheringSinceNs;

    private long holdUntilNs;

    private boolean toldOfStamps;
    private boolean hasStaleNames;
    private boolean closed;

    FrameAssembler(SampleSink sink, SubscriptionPlan plan) {
        this.sink = sink;
        this.plan = plan;
        mapper = new PathMapper(
                sink.device(),
                plan.profile(),
                plan.options().mapping(),
                sink.shared(Directory.class, Directory::new),
                sink.tally(),
                sink::send);
        intervalNs = plan.interval().toNanos();
        quietNs = Math.max(MIN_QUIET_NS, Math.min(intervalNs / 20, MAX_QUIET_NS));
        List<PathRequest> requests = plan.profile().requests();
        longestQuietNs = requests.stream()
                .mapToLong(request -> plan.longestQuiet(request).toNanos())
                .max()
                .orElse(intervalNs);
        ofChangesOnly = requests.stream().filter(plan::sendsOnlyChanges).toList();
        restatedNs = new long[ofChangesOnly.size()];
        holdUntilNs = plan.profile().awaitsNames() ? Long.MAX_VALUE : 0;
        if (!plan.profile().gets().isEmpty()) {
            mapper.whenNamesGoStale(() -> hasStaleNames = true);
        }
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

    /** Whether the tables of names must be read again, since this was last asked. */
    synchronized boolean takeStaleNames() {
        boolean wereStale = hasStaleNames;
        hasStaleNames = false;
        return wereStale;
    }

    synchronized Set<String> keysOf(String namespace, String table) {
        return mapper.keysOf(namespace, table);
    }

    /** Whether the table that a request depends on, if any, has rows. */
    boolean isWanted(PathRequest request) {
        return request.ifTable().isEmpty()
                || !keysOf(request.namespace(), request.ifTable()).isEmpty();
    }

    synchronized List<String> assumptions() {
        return mapper.assumptions();
    }

    synchronized void stopAwaitingNames() {
        mapper.stopAwaitingNames();
    }

    /** Call it only while the box is talking: silence says nothing of what it has. */
    synchronized void expire() {
        mapper.expire(sink.nowNs() - Math.max(MIN_EXPIRY.toNanos(), 3 * longestQuietNs));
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
            gatheringSinceNs = sink.nowNs();
            holdUntilNs = Math.min(
                    holdUntilNs, gatheringSinceNs + plan.options().timeout().toNanos());
            lookLater();
        }
        return gatheringSinceNs;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task has no result, and reports its own failure.
    private void lookLater() {
        messagesAtLastLook = messages;
        sink.timer().schedule(this::look, quietNs, TimeUnit.NANOSECONDS);
    }

    private synchronized void look() {
        if (closed) {
            return;
        }
        long nowNs = sink.nowNs();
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
            sink.problem("a sample could not be sent: " + e);
        }
    }

    private void send(long sampleNs) {
        // Each path is restated as often as the box would have sent it, and no more.
        for (int i = 0; i < ofChangesOnly.size(); i++) {
            PathRequest request = ofChangesOnly.get(i);
            long almostAnIntervalNs = plan.intervalOf(request).toNanos() - intervalNs / 4;
            if (sampleNs - restatedNs[i] >= almostAnIntervalNs) {
                restatedNs[i] = sampleNs;
                long lapseNs = 2 * plan.longestQuiet(request).toNanos();
                mapper.restate(request, sampleNs - lapseNs, sampleNs - almostAnIntervalNs);
            }
        }
        mapper.flush();
        long newestNs = mapper.takeNewestTimeNs();
        if (newestNs != 0 && holdUntilNs == 0) {
            sink.clockSkew(newestNs - sampleNs);
        }
        holdUntilNs = 0;
        if (!toldOfStamps && mapper.repairedStamps() > 0) {
            toldOfStamps = true;
            sink.problem("its timestamps are missing or not in nanoseconds, and are repaired ("
                    + mapper.repairedStamps() + " at first sight); timestamp-unit overrides the guess");
        }
    }
}
