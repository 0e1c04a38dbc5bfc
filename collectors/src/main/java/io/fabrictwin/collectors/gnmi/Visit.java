package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.mapping.Request;
import io.fabrictwin.collectors.session.Feed;
import io.fabrictwin.schemas.wire.gnmi.CapabilityResponse;
import io.fabrictwin.schemas.wire.gnmi.GetResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One connection to a box, from asking what it is until it is lost. Nothing is remembered from one to the next. */
final class Visit implements AutoCloseable {
    static final int MAX_NAMESPACES = 64;

    private static final Duration MAX_LOOK_PERIOD = Duration.ofSeconds(1);
    private static final Duration UPKEEP_PERIOD = Duration.ofMinutes(1);
    private static final int UPKEEPS_PER_RETRY = 10;

    final Plan plan;
    final CapabilityResponse capabilities;

    private final Connection connection;
    private final Feed feed;
    private final Intake intake;
    private final Subscriptions subscriptions;
    private List<String> namespaces = List.of("");

    /** Asks the box for its capabilities. The connection stays the caller's. */
    Visit(Connection connection, GnmiOptions options, Feed feed) throws Failure, InterruptedException {
        this.connection = connection;
        this.feed = feed;
        capabilities = connection.capabilities();
        plan = Plan.of(capabilities, options, feed.interval());
        intake = new Intake(feed, plan);
        subscriptions = new Subscriptions(connection, plan, intake);
    }

    /**
     * Subscribes, and waits for the box's whole state. Returns false where it sends data but does not say it is done.
     */
    boolean sync() throws Failure, InterruptedException {
        namespaces = findNamespaces();
        subscriptions.open(namespaces.stream()
                .flatMap(namespace -> plan.profile().requests().stream().map(request -> request.in(namespace)))
                .filter(request -> request.mode() != Request.Mode.GET)
                .toList());
        long deadlineNs = System.nanoTime() + syncDeadline().toNanos();
        do {
            subscriptions.await(lookPeriod());
        } while (!subscriptions.isSynced() && System.nanoTime() < deadlineNs);
        if (!subscriptions.isSynced() && !subscriptions.hasData()) {
            throw Failure.silence(syncDeadline());
        }
        intake.synced();
        return subscriptions.isSynced();
    }

    /** Keeps the streams going. Returns, or throws, the reason why the visit is over. */
    Failure follow() throws Failure, InterruptedException {
        for (int upkeeps = 1; ; upkeeps++) {
            long upkeepNs = System.nanoTime() + UPKEEP_PERIOD.toNanos();
            while (System.nanoTime() < upkeepNs) {
                if (subscriptions.isSynced()) {
                    feed.synced();
                }
                subscriptions.await(lookPeriod());
            }
            intake.expire();
            if (!findNamespaces().equals(namespaces)
                    || (upkeeps % UPKEEPS_PER_RETRY == 0 && subscriptions.takesMoreNow())) {
                return new Failure(Failure.Type.LOST, "what the box serves has changed; subscribing again");
            }
        }
    }

    List<String> refusals() {
        return subscriptions.refusals();
    }

    String unsynced() {
        return "it sends data, but no sync_response came within " + Failure.seconds(syncDeadline());
    }

    void stopAwaitingNames() {
        intake.stopAwaitingNames();
    }

    @Override
    public void close() {
        intake.close();
    }

    /** Reads what the profile gets. Namespaces are numbered from 0, and the first that answers nothing ends them. */
    private List<String> findNamespaces() throws Failure, InterruptedException {
        String stem = plan.profile().namespace();
        List<String> found = new ArrayList<>();
        while (!stem.isEmpty() && found.size() < MAX_NAMESPACES && get(stem + found.size())) {
            found.add(stem + found.size());
        }
        if (found.isEmpty()) {
            get("");
            found.add("");
        }
        return found;
    }

    private boolean get(String namespace) throws Failure, InterruptedException {
        boolean answered = false;
        for (Request request : plan.profile().requests()) {
            if (request.mode() == Request.Mode.GET) {
                try {
                    GetResponse response = connection.get(plan.get(request.in(namespace)));
                    intake.receive(response);
                    answered |= response.getNotificationCount() > 0;
                } catch (Failure e) {
                    if (e.type != Failure.Type.REFUSED) {
                        throw e;
                    }
                }
            }
        }
        return answered;
    }

    private Duration syncDeadline() {
        return plan.options().timeout().multipliedBy(3).plus(plan.interval());
    }

    private Duration lookPeriod() {
        return Collections.min(List.of(plan.interval(), MAX_LOOK_PERIOD));
    }
}
