package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.mapping.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The streams of one connection. Paths are packed into one stream for each gNMI target. Where the box refuses a stream,
 * its paths are tried one by one, and those that it takes are packed again. For the session's thread alone.
 */
final class Subscriptions {
    private final Connection connection;
    private final Plan plan;
    private final Intake intake;
    private final Semaphore changes = new Semaphore(0);
    private final List<Subscriber> open = new ArrayList<>();
    private final Map<Request, String> refused = new LinkedHashMap<>();
    private final Set<Request> tried = new HashSet<>();

    Subscriptions(Connection connection, Plan plan, Intake intake) {
        this.connection = connection;
        this.plan = plan;
        this.intake = intake;
    }

    void open(List<Request> requests) throws InterruptedException {
        for (List<Request> stream : grouped(requests, Request::target)) {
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
                takeApart(stream.requests, failure);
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
        for (Request request : refused.keySet()) {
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

    private void takeApart(List<Request> requests, Failure failure) throws Failure, InterruptedException {
        if (requests.size() > 1 && !tried.containsAll(requests)) {
            List<Request> taken = new ArrayList<>();
            for (Request request : requests) {
                Failure refusal = refusalOf(request);
                if (refusal == null) {
                    taken.add(request);
                } else {
                    refused.put(request, refusal.reason());
                }
            }
            tried.addAll(taken);
            open(taken);
            return;
        }
        // Each path is good alone: the box takes one origin to a stream, or only so many paths.
        Collection<List<Request>> parts =
                grouped(requests, request -> request.path().getOrigin());
        int half = requests.size() / 2;
        if (parts.size() == 1) {
            parts = half == 0 ? List.of() : List.of(requests.subList(0, half), requests.subList(half, requests.size()));
        }
        if (parts.isEmpty()) {
            refused.put(requests.get(0), failure.reason());
        }
        for (List<Request> part : parts) {
            subscribe(part);
        }
    }

    /** Subscribes to one path until the box answers. Silence is taken for consent. */
    private @Nullable Failure refusalOf(Request request) throws Failure, InterruptedException {
        CountDownLatch answered = new CountDownLatch(1);
        Subscriber trial = new Subscriber(List.of(request), intake, plan.options(), answered::countDown);
        Runnable cancel = connection.subscribe(plan.subscription(trial.requests), trial);
        boolean inTime = answered.await(plan.options().timeout().toNanos(), TimeUnit.NANOSECONDS);
        Failure failure = inTime ? trial.failure() : null;
        cancel.run();
        if (failure != null && failure.type != Failure.Type.REFUSED) {
            throw failure;
        }
        return failure;
    }

    private void subscribe(List<Request> requests) throws InterruptedException {
        Subscriber stream = new Subscriber(requests, intake, plan.options(), changes::release);
        open.add(stream);
        connection.subscribe(plan.subscription(requests), stream);
    }

    private static Collection<List<Request>> grouped(List<Request> requests, Function<Request, String> key) {
        return requests.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values();
    }
}
