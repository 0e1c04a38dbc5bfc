package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.gnmi.profile.GnmiProfile;
import io.fabrictwin.collectors.gnmi.profile.PathRequest;
import io.fabrictwin.collectors.session.SampleSink;
import io.fabrictwin.gnmi.wire.CapabilityResponse;
import io.fabrictwin.gnmi.wire.GetRequest;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** One connection to a box, from asking what it is until it is lost. Nothing is remembered from one to the next. */
final class ConnectionAttempt implements AutoCloseable {
    private static final Duration MAX_LOOK_PERIOD = Duration.ofSeconds(1);
    private static final Duration UPKEEP_PERIOD = Duration.ofMinutes(1);
    private static final int UPKEEPS_PER_RETRY = 10;

    final CapabilityResponse capabilities;
    private final Connection connection;
    private final SampleSink sink;
    private final FrameAssembler assembler;
    private final NameTables names;
    private final Subscriptions subscriptions;

    /** Asks the box what it is. The connection stays the caller's. */
    ConnectionAttempt(Connection connection, SampleSink sink) throws Failure, InterruptedException {
        this.connection = connection;
        this.sink = sink;
        capabilities = connection.capabilities();
        SubscriptionPlan plan = planWith(profile());
        assembler = new FrameAssembler(sink, plan);
        names = new NameTables(connection, plan, assembler);
        subscriptions = new Subscriptions(connection, plan, assembler, sink.timer());
    }

    SubscriptionPlan plan() {
        return subscriptions.plan();
    }

    /** Subscribes, and waits for the box's whole state. Returns false where it sends data but does not say it is done. */
    boolean sync() throws Failure, InterruptedException {
        subscriptions.open(readNamesAndListPaths());
        long deadlineNs = System.nanoTime() + syncDeadline().toNanos();
        do {
            subscriptions.await(lookPeriod());
        } while (!subscriptions.isSynced() && System.nanoTime() < deadlineNs);
        if (!subscriptions.isSynced() && !subscriptions.hasData()) {
            throw Failure.silence(syncDeadline());
        }
        assembler.synced();
        return subscriptions.isSynced();
    }

    /** Keeps the streams going. Returns, or throws, the reason why the attempt is over. */
    Failure follow() throws Failure, InterruptedException {
        for (int upkeeps = 1; ; upkeeps++) {
            long upkeepNs = System.nanoTime() + UPKEEP_PERIOD.toNanos();
            while (System.nanoTime() < upkeepNs && !assembler.takeStaleNames()) {
                if (subscriptions.isSynced()) {
                    sink.synced();
                }
                subscriptions.await(lookPeriod());
            }
            assembler.expire();
            if (!subscriptions.covers(readNamesAndListPaths())
                    || (upkeeps % UPKEEPS_PER_RETRY == 0 && subscriptions.takesMoreNow())) {
                return new Failure(Failure.Type.LOST, "what the box serves has changed; subscribing again");
            }
        }
    }

    List<String> refusals() {
        return Stream.concat(names.refusals().stream(), subscriptions.refusals().stream())
                .toList();
    }

    List<String> assumptions() {
        return assembler.assumptions();
    }

    String unsynced() {
        return "it sends data, but no sync_response came within " + Failure.seconds(syncDeadline());
    }

    void stopAwaitingNames() {
        assembler.stopAwaitingNames();
    }

    @Override
    public void close() {
        assembler.close();
    }

    private GnmiProfile profile() throws InterruptedException {
        GnmiProfile given = connection.source().options().profile();
        GnmiProfile known = given == null ? GnmiProfile.forModels(capabilities) : given;
        if (known != null) {
            return known;
        }
        // Before 202305, SONiC lists no model of its own.
        for (GnmiProfile profile : GnmiProfile.REGISTRY.all()) {
            if (!profile.gets().isEmpty()
                    && answers(planWith(profile).get(profile.gets().get(0)))) {
                return profile;
            }
        }
        return GnmiProfile.plain();
    }

    /** Boxes refuse another vendor's path with any code. One that is really lost fails at the next request. */
    private boolean answers(GetRequest request) throws InterruptedException {
        try {
            return NameTables.hasValues(connection.get(request));
        } catch (Failure e) {
            return false;
        }
    }

    private SubscriptionPlan planWith(GnmiProfile profile) {
        return SubscriptionPlan.of(profile, capabilities, connection.source().options(), sink.interval());
    }

    private List<PathRequest> readNamesAndListPaths() throws Failure, InterruptedException {
        return names.read().stream()
                .flatMap(namespace -> plan().profile().requests().stream().map(request -> request.in(namespace)))
                .filter(request -> request.mode() != PathRequest.Mode.GET)
                .filter(assembler::isWanted)
                .toList();
    }

    private Duration syncDeadline() {
        return plan().options().timeout().multipliedBy(3).plus(plan().interval());
    }

    private Duration lookPeriod() {
        return Collections.min(List.of(plan().interval(), MAX_LOOK_PERIOD));
    }
}
