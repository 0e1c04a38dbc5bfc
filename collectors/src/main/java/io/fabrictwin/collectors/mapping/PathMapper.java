package io.fabrictwin.collectors.mapping;

import com.google.protobuf.InvalidProtocolBufferException;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.wire.gnmi.Notification;
import io.fabrictwin.schemas.wire.gnmi.SubscribeResponse;
import java.util.function.Consumer;

/**
 * Maps what one box sends over one connection to frames. Values gather until {@link #flush}, so that a frame holds a
 * whole sample. A bad value or message is counted, and costs only itself. Not thread-safe.
 */
public final class PathMapper {
    private static final int UPDATE = SubscribeResponse.UPDATE_FIELD_NUMBER << 3 | Wire.BYTES;
    private static final int SYNC = SubscribeResponse.SYNC_RESPONSE_FIELD_NUMBER << 3;
    private static final int ERROR = SubscribeResponse.ERROR_FIELD_NUMBER << 3 | Wire.BYTES;

    private final BoxState state;
    private final NotificationScanner scanner;
    private final Wire response = new Wire();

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
        state = new BoxState(box, profile, options, directory, tally, frames);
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
        } catch (Wire.MalformedException | InvalidProtocolBufferException e) {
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
    public void restate(Request request, long fromNs, long toNs) {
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

    BoxState state() {
        return state;
    }
}
