package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.gnmi.profile.PathRequest;
import io.fabrictwin.gnmi.wire.SubscriptionList;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The streams of one connection. Paths are packed into one stream for each gNMI target. Where the box refuses a stream,
 * its paths are tried one by one, and those that it takes are packed again. A table that it will not send whole is polled key by
 * key, if the profile says how. For the session's thread alone.
 */
final class Subscriptions {
    private final Connection connection;
    private final ScheduledExecutorService timer;
    private final FrameAssembler assembler;
    private final Semaphore changes = new Semaphore(0);
    private final List<Subscriber> open = new ArrayList<>();
    private final Map<PathRequest, String> refused = new LinkedHashMap<>();
    private final Set<PathRequest> tried = new HashSet<>();
    private final Set<PathRequest> asked = new HashSet<>();
    private SubscriptionPlan plan;

    Subscriptions(
            Connection connection, SubscriptionPlan plan, FrameAssembler assembler, ScheduledExecutorService timer) {
        this.timer = timer;
        this.connection = connection;
        this.plan = plan;
        this.assembler = assembler;
    }

    SubscriptionPlan plan() {
        return plan;
    }

    /** Whether all these paths were asked for, and all the keys of those that are polled. */
    boolean covers(List<PathRequest> requests) {
        return asked.containsAll(requests)
                && open.stream()
                        .map(Subscriber::polling)
                        .filter(Objects::nonNull)
                        .flatMap(polling -> byKey(polling.whole()).stream())
                        .allMatch(asked::containsAll);
    }

    void open(List<PathRequest> requests) throws InterruptedException {
        asked.addAll(requests);
        for (List<PathRequest> stream : grouped(requests, PathRequest::target)) {
            subscribe(stream);
        }
    }

    /** Waits for news or for the time, and deals with streams that were refused. Throws where the box is lost. */
    void await(Duration atMost) throws Failure, InterruptedException {
        if (changes.tryAcquire(atMost.toNanos(), TimeUnit.NANOSECONDS)) {
            changes.drainPermits();
        }
        for (Subscriber stream : List.copyOf(open)) {
            Failure failure = stream.failure();
            if (failure != null && (failure.type != Failure.Type.REFUSED || stream.isSynced())) {
                throw failure;
            } else if (failure != null) {
                open.remove(stream);
                stream.cancel();
                askOtherwise(stream, failure);
            }
        }
        if (open.isEmpty()) {
            throw new Failure(
                    Failure.Type.REFUSED,
                    "it serves no path of the profile " + plan.profile().name() + "; "
                            + refusals().stream().findFirst().orElse("the profile has nothing under 'subscribe'"));
        }
        watchSilence();
    }

    boolean isSynced() {
        return open.stream().allMatch(Subscriber::isSynced);
    }

    boolean hasData() {
        return open.stream().anyMatch(Subscriber::hasData);
    }

    List<String> refusals() {
        return refused.entrySet().stream()
                .map(each -> "refused " + each.getKey() + " (" + each.getValue() + ")")
                .toList();
    }

    /** Whether the box now takes a path that it refused, as one does that was still starting. */
    boolean takesMoreNow() throws Failure, InterruptedException {
        for (PathRequest request : refused.keySet()) {
            if (!tried.contains(request) && refusalOf(request) == null) {
                return true;
            }
        }
        return false;
    }

    /** A stream that has data must keep sending. One that never had any may be of an empty table. */
    private void watchSilence() throws Failure {

        for (Subscriber stream : open) {
            Duration silence = stream.silence();
            if (silence.compareTo(plan.options().timeout()) < 0) {
                continue;
            }
            Duration quiet = Collections.min(
                    stream.requests.stream().map(plan::longestQuiet).toList());
            Duration limit = quiet.multipliedBy(3).plus(plan.options().timeout());
            boolean mustTalk = !hasData()
                    || (stream.hasData()
                            && (open.size() == 1 || !stream.requests.stream().allMatch(plan::sendsOnlyChanges)));
            if (silence.compareTo(limit) > 0 && mustTalk) {
                throw Failure.silence(limit);
            }
        }
    }

    private void askOtherwise(Subscriber stream, Failure failure) throws Failure, InterruptedException {
        Subscriber.Polling polling = stream.polling();
        if (polling != null) {
            refused.put(polling.whole(), failure.reason());
        } else if (failure.reason().contains("encoding") && plan.encodings().size() > 1) {
            // Old releases of IOS XR list encodings that they take only in a Get.
            plan = plan.withNextEncoding();
            subscribe(stream.requests);
        } else {
            takeApart(stream.requests, failure);
        }
    }

    /** Polling, since SONiC would open a connection to Redis for each key that it streams. */
    private void pollOrGiveUp(PathRequest request, Failure failure) throws InterruptedException {
        List<List<PathRequest>> groups = byKey(request);
        if (groups.isEmpty()) {
            refused.put(request, failure.reason());
        }
        for (List<PathRequest> keys : groups) {
            asked.addAll(keys);
            start(plan.polled(keys), keys, new Subscriber.Polling(request, plan.intervalOf(keys.get(0)), timer));
        }
    }

    private List<List<PathRequest>> byKey(PathRequest request) {
        return request.byKey().stream()
                .map(group -> group.tables().stream()
                        .flatMap(table -> assembler.keysOf(request.namespace(), table).stream())
                        .map(key -> request.at(key, group))
                        .toList())
                .filter(keys -> !keys.isEmpty())
                .toList();
    }

    private void takeApart(List<PathRequest> requests, Failure failure) throws Failure, InterruptedException {
        if (requests.size() > 1 && !tried.containsAll(requests)) {
            List<PathRequest> taken = new ArrayList<>();
            for (PathRequest request : requests) {
                Failure refusal = refusalOf(request);
                if (refusal == null) {
                    taken.add(request);
                } else if (refusal.isForWantOfRoom() && open.isEmpty()) {
                    throw new Failure(
                            Failure.Type.BUSY, "the box has no room for a subscription (" + refusal.reason() + ")");
                } else {
                    pollOrGiveUp(request, refusal);
                }
            }
            tried.addAll(taken);
            open(taken);
            return;
        }
        // Each path is good alone: the box takes one origin to a stream, or only so many paths.
        Collection<List<PathRequest>> parts =
                grouped(requests, request -> request.path().getOrigin());
        int half = requests.size() / 2;
        if (parts.size() == 1) {
            parts = half == 0 ? List.of() : List.of(requests.subList(0, half), requests.subList(half, requests.size()));
        }
        if (parts.isEmpty()) {
            pollOrGiveUp(requests.get(0), failure);
        }
        for (List<PathRequest> part : parts) {
            subscribe(part);
        }
    }

    /** Subscribes to one path until the box answers. Silence is taken for consent. */
    private @Nullable Failure refusalOf(PathRequest request) throws Failure, InterruptedException {
        CountDownLatch answered = new CountDownLatch(1);
        Subscriber trial = new Subscriber(List.of(request), assembler, connection.source(), null, answered::countDown);
        connection.subscribe(plan.subscription(trial.requests), trial);
        boolean inTime = answered.await(plan.options().timeout().toNanos(), TimeUnit.NANOSECONDS);
        Failure failure = inTime ? trial.failure() : null;
        trial.cancel();
        if (failure != null && failure.type != Failure.Type.REFUSED) {
            throw failure;
        }
        return failure;
    }

    private void subscribe(List<PathRequest> requests) throws InterruptedException {
        start(plan.subscription(requests), requests, null);
    }

    private void start(SubscriptionList list, List<PathRequest> requests, Subscriber.@Nullable Polling polling)
            throws InterruptedException {
        Subscriber stream = new Subscriber(requests, assembler, connection.source(), polling, changes::release);
        open.add(stream);
        connection.subscribe(list, stream);
    }

    private static Collection<List<PathRequest>> grouped(
            List<PathRequest> requests, Function<PathRequest, String> key) {
        return requests.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values();
    }
}
