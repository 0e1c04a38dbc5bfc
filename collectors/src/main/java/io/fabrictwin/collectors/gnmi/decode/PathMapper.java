package io.fabrictwin.collectors.gnmi.decode;

import com.google.protobuf.InvalidProtocolBufferException;
import io.fabrictwin.collectors.gnmi.profile.GnmiProfile;
import io.fabrictwin.collectors.gnmi.profile.PathRequest;
import io.fabrictwin.collectors.gnmi.state.MappingOptions;
import io.fabrictwin.collectors.gnmi.state.TargetState;
import io.fabrictwin.collectors.names.Directory;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.SubscribeResponse;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Maps what one box sends over one connection to frames. Values gather until {@link #flush}, so that a frame holds a
 * whole sample. A bad value or message is counted, and costs only itself. Not thread-safe.
 */
public final class PathMapper {
    private static final int UPDATE = SubscribeResponse.UPDATE_FIELD_NUMBER << 3 | WireCursor.BYTES;
    private static final int SYNC = SubscribeResponse.SYNC_RESPONSE_FIELD_NUMBER << 3;
    private static final int ERROR = SubscribeResponse.ERROR_FIELD_NUMBER << 3 | WireCursor.BYTES;

    private final TargetState state;
    private final NotificationScanner scanner;
    private final WireCursor response = new WireCursor();

    /** What a SubscribeResponse turned out to be. */
    public enum Content {
        NOTIFICATION,
        SYNC,
        /** The error field that gNMI retired. */
        ERROR,
        /** A keepalive, or bytes that made no sense. */
        NOTHING
    }

    public PathMapper(
            String box,
            GnmiProfile profile,
            MappingOptions options,
            Directory directory,
            Tally tally,
            Consumer<Frame> frames) {
        state = new TargetState(box, profile, options, directory, tally, frames);
        scanner = new NotificationScanner(state, options.maxSeries());
    }

    /** Maps a SubscribeResponse, which is the first {@code length} bytes. They are not kept. */
    public Content response(byte[] bytes, int length, long arrivalNs) {
        try {
            response.open(bytes, 0, length);
            for (int tag = response.next(); tag != 0; tag = response.next()) {
                if (tag == UPDATE) {
                    scanner.scan(bytes, response.from, response.to, arrivalNs);
                    return Content.NOTIFICATION;
                } else if (tag == SYNC && response.number != 0) {
                    return Content.SYNC;
                } else if (tag == ERROR) {
                    return Content.ERROR;
                }
            }
        } catch (WireCursor.MalformedException | InvalidProtocolBufferException e) {
            state.bad("a message of " + length + " bytes that is not valid gNMI");
        }
        return Content.NOTHING;
    }

    public void notification(Notification notification, long arrivalNs) {
        byte[] bytes =
                SubscribeResponse.newBuilder().setUpdate(notification).build().toByteArray();
        response(bytes, bytes.length, arrivalNs);
    }

    /** Sends what has gathered. */
    public void flush() {
        state.writeQueued();
        state.send();
    }

    /**
     * Adds to the next frames, with their old times, the values under a path that last arrived within a range of time.
     * A box that sends only changes means by its silence that they still stand.
     */
    public void restate(PathRequest request, long fromNs, long toNs) {
        state.writeQueued();
        state.restate(request.path().getElemList(), fromNs, toNs);
    }

    /** Reports as gone whatever has not been heard of since a time, as a box need not say what it removes. */
    public void expire(long sinceNs) {
        state.expire(sinceNs);
    }

    /** Calls devices that have not introduced themselves as this box calls them, without waiting any longer. */
    public void stopAwaitingNames() {
        state.endGrace();
    }

    /** The newest device time since this was last asked, or 0. */
    public long takeNewestTimeNs() {
        return state.takeNewestTimeNs();
    }

    /** How many timestamps were missing, or not in nanoseconds. */
    public long repairedStamps() {
        return state.repairedStamps();
    }

    /** See {@link TargetState#whenNamesGoStale}. */
    public void whenNamesGoStale(Runnable task) {
        state.whenNamesGoStale(task);
    }

    /** The keys of a table of names, in one of the box's namespaces. */
    public Set<String> keysOf(String namespace, String table) {
        state.writeNames();
        return state.tree().keysOf(namespace, table);
    }

    /** What was taken for granted, as sentences. */
    public List<String> assumptions() {
        return state.assumptions();
    }

    TargetState state() {
        return state;
    }
}
