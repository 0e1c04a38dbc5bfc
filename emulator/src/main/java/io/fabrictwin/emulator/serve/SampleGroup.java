package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.dialect.Selection;
import io.fabrictwin.emulator.live.DeviceReader;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.wire.gnmi.Notification;
import io.fabrictwin.schemas.wire.gnmi.Subscription;
import io.fabrictwin.schemas.wire.gnmi.SubscriptionMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The subscriptions of a call that share an interval, and so one reading of the device and one watermark. */
final class SampleGroup {
    private static final long ON_CHANGE = 0;
    private static final long STATE_CHECK_NS = 100_000_000L;
    /** Under ON_CHANGE a change of state is sent at the next check, and moving counters at every tenth. */
    private static final int CHECKS_PER_REFRESH = 10;

    private static final int MAX_BUSY_TURNS = 2;

    private final RunningDevice device;
    private final DeviceReader reader;
    private final long intervalNs;
    private final List<Member> members = new ArrayList<>();
    private long turns;
    private long seenChanges;
    private int busyTurns;

    SampleGroup(RunningDevice device, long intervalNs) {
        this.device = device;
        this.reader = device.open();
        this.intervalNs = intervalNs;
    }

    static long intervalNs(Subscription subscription) {
        return subscription.getMode() == SubscriptionMode.SAMPLE ? subscription.getSampleInterval() : ON_CHANGE;
    }

    void add(Subscription subscription, Selection selection) {
        boolean changesOnly = intervalNs == ON_CHANGE || subscription.getSuppressRedundant();
        long heartbeatNs = subscription.getHeartbeatInterval();
        long fullEveryTurns = !changesOnly ? 1 : heartbeatNs > 0 ? Math.max(1, heartbeatNs / turnNs()) : Long.MAX_VALUE;
        members.add(new Member(selection, fullEveryTurns));
    }

    long turnNs() {
        return intervalNs == ON_CHANGE ? STATE_CHECK_NS : intervalNs;
    }

    boolean mayWrite(boolean socketIsReady) {
        busyTurns = socketIsReady ? 0 : Math.min(busyTurns, MAX_BUSY_TURNS) + 1;
        return busyTurns <= MAX_BUSY_TURNS;
    }

    void sendAll(Consumer<Notification> out) {
        seenChanges = device.stateChanges();
        Frame frame = device.read(reader);
        if (frame != null) {
            members.forEach(member -> member.selection().send(frame, false, out));
        }
    }

    void sendDue(Consumer<Notification> out) {
        turns++;
        long changes = device.stateChanges();
        boolean due = intervalNs != ON_CHANGE
                || changes != seenChanges
                || turns % CHECKS_PER_REFRESH == 0
                || members.stream().anyMatch(this::isFullTurn);
        Frame frame = due ? device.read(reader) : null;
        if (frame != null) {
            seenChanges = changes;
            members.forEach(member -> member.selection().send(frame, !isFullTurn(member), out));
        }
    }

    void close() {
        device.close(reader);
    }

    private boolean isFullTurn(Member member) {
        return turns % member.fullEveryTurns() == 0;
    }

    private record Member(Selection selection, long fullEveryTurns) {}
}
