package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.dialect.model.GnmiModel;
import io.fabrictwin.emulator.dialect.model.ServerRules;
import io.grpc.Status;
import java.net.SocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A box's open Subscribe calls. While there are any, the box polls its chips each second. For the sampler thread, but for {@link #count}. */
final class OpenSubscriptions {
    private final BoxReader reader;
    private final GnmiModel model;
    private final ScheduledExecutorService sampler;
    private final Map<SubscribeCall, SocketAddress> peers = new ConcurrentHashMap<>();
    private Runnable stopPolling = () -> {};

    OpenSubscriptions(RunningBox box, GnmiModel model, ScheduledExecutorService sampler) {
        // The chips keep watermarks from the start, whether anybody subscribes or not.
        reader = box.open();
        box.box().devices().forEach(reader.snapshot()::frame);
        this.model = model;
        this.sampler = sampler;
    }

    int count() {
        return peers.size();
    }

    void add(SubscribeCall call, SocketAddress peer) {
        if (model.rules().has(ServerRules.Habit.ONE_SUBSCRIBE_PER_CONNECTION)) {
            peers.forEach((older, itsPeer) -> {
                if (itsPeer.equals(peer)) {
                    older.fail(Status.INVALID_ARGUMENT
                            .withDescription("queue: disposed")
                            .asRuntimeException());
                }
            });
        }
        if (peers.size() >= model.rules().subscriptions()) {
            throw model.rules().whenFull().asRuntimeException();
        }
        if (peers.isEmpty()) {
            startPolling();
        }
        peers.put(call, peer);
    }

    void remove(SubscribeCall call) {
        if (peers.remove(call) != null && peers.isEmpty()) {
            stopPolling.run();
        }
    }

    /** Brings the box up to date for a request that comes while nobody subscribes. */
    void pollIfIdle() {
        if (peers.isEmpty()) {
            model.tick(reader.snapshot());
        }
    }

    private void startPolling() {
        pollIfIdle();
        Future<?> timer = sampler.scheduleAtFixedRate(() -> model.tick(reader.snapshot()), 1, 1, TimeUnit.SECONDS);
        stopPolling = () -> timer.cancel(false);
    }
}
