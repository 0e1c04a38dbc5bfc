package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.dialect.model.Selection;
import io.fabrictwin.emulator.dialect.model.Snapshot;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.Subscription;
import io.fabrictwin.gnmi.wire.SubscriptionMode;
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

    private final RunningBox box;
    private final BoxReader reader;
    private final long intervalNs;
    private final List<Member> members = new ArrayList<>();
    private long turns;
    private long seenChanges;
    private int busyTurns;

    SampleGroup(RunningBox box, long intervalNs) {
        this.box = box;
        this.reader = box.open();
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
        seenChanges = box.stateChanges();
        Snapshot now = reader.snapshot();
        members.forEach(member -> member.selection().send(now, false, out));
    }

    void sendDue(Consumer<Notification> out) {
        turns++;
        long changes = box.stateChanges();
        boolean due = intervalNs != ON_CHANGE
                || changes != seenChanges
                || turns % CHECKS_PER_REFRESH == 0
                || members.stream().anyMatch(this::isFullTurn);
        if (due) {
            seenChanges = changes;
            Snapshot now = reader.snapshot();
            members.forEach(member -> member.selection().send(now, !isFullTurn(member), out));
        }
    }

    void close() {
        reader.close();
    }

    private boolean isFullTurn(Member member) {
        return turns % member.fullEveryTurns() == 0;
    }

    private record Member(Selection selection, long fullEveryTurns) {}
}
