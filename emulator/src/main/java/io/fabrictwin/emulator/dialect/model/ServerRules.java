package io.fabrictwin.emulator.dialect.model;

import com.google.protobuf.MessageLite;
import io.grpc.Status;
import java.util.Set;

/**
 * The limits of a gNMI server.
 *
 * @param subscriptions how many Subscribe calls may be open at once
 * @param whenFull what the next one is told
 * @param paths in a Get or a streaming subscription
 * @param polledPaths in a subscription in ONCE or POLL mode
 * @param messageBytes the largest message that it sends
 */
public record ServerRules(
        int subscriptions,
        Status whenFull,
        int paths,
        int polledPaths,
        int messageBytes,
        int callsPerMinute,
        Set<Habit> habits) {
    public static final int UNLIMITED = Integer.MAX_VALUE;
    private static final int PATHS = 128;

    /** What a server does that the specification does not ask for. */
    public enum Habit {
        /** A new Subscribe ends the one that its TCP connection had. */
        ONE_SUBSCRIBE_PER_CONNECTION,
        /** It closes a connection that has had no call for 5 s. */
        CLOSES_IDLE_CONNECTIONS,
        /** It refuses a subscription in the response's retired {@code error} field. */
        ERRORS_IN_RESPONSE
    }

    public static ServerRules of(int subscriptions, int callsPerMinute, Habit... habits) {
        Status whenFull = Status.RESOURCE_EXHAUSTED.withDescription(
                "a device serves at most " + subscriptions + " subscriptions at once");
        return new ServerRules(subscriptions, whenFull, PATHS, PATHS, UNLIMITED, callsPerMinute, Set.of(habits));
    }

    public boolean has(Habit habit) {
        return habits.contains(habit);
    }

    public void checkPaths(int count, Query.Rpc rpc) {
        int limit = rpc == Query.Rpc.POLL ? polledPaths : paths;
        if (count > limit) {
            throw Status.RESOURCE_EXHAUSTED
                    .withDescription("a request may name at most " + limit + " paths")
                    .asRuntimeException();
        }
    }

    /** The words are those of gRPC's Go library. */
    public void checkSize(MessageLite message) {
        if (messageBytes != UNLIMITED && message.getSerializedSize() > messageBytes) {
            throw Status.RESOURCE_EXHAUSTED
                    .withDescription("trying to send message larger than max (" + message.getSerializedSize() + " vs. "
                            + messageBytes + ")")
                    .asRuntimeException();
        }
    }
}
