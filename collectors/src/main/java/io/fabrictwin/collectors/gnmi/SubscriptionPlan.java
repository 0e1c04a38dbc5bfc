package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.gnmi.profile.GnmiProfile;
import io.fabrictwin.collectors.gnmi.profile.PathRequest;
import io.fabrictwin.gnmi.wire.CapabilityResponse;
import io.fabrictwin.gnmi.wire.Encoding;
import io.fabrictwin.gnmi.wire.GetRequest;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.Subscription;
import io.fabrictwin.gnmi.wire.SubscriptionList;
import io.fabrictwin.gnmi.wire.SubscriptionMode;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * What to ask one box for, and in which words.
 *
 * @param encodings those that are left to try, the best first
 */
record SubscriptionPlan(GnmiProfile profile, List<Encoding> encodings, GnmiOptions options, Duration interval) {
    static SubscriptionPlan of(
            GnmiProfile profile, CapabilityResponse capabilities, GnmiOptions options, Duration interval) {
        List<Encoding> listed = Stream.of(profile.encoding(), Encoding.PROTO, Encoding.JSON_IETF, Encoding.JSON)
                .distinct()
                .filter(capabilities.getSupportedEncodingsList()::contains)
                .toList();
        List<Encoding> usable = listed.isEmpty() ? List.of(profile.encoding()) : listed;
        return new SubscriptionPlan(
                profile, options.encoding() == null ? usable : List.of(options.encoding()), options, interval);
    }

    Encoding encoding() {
        return encodings.get(0);
    }

    /** The same in the next encoding. */
    SubscriptionPlan withNextEncoding() {
        return new SubscriptionPlan(profile, encodings.subList(1, encodings.size()), options, interval);
    }

    /**
     * The requests share a target. Their origin goes in the prefix if they share that too, as more boxes take it there.
     */
    SubscriptionList subscription(List<PathRequest> requests) {
        PathRequest first = requests.get(0);
        boolean isOneOrigin = !profile.hasOriginInPath()
                && requests.stream()
                        .allMatch(request ->
                                request.path().getOrigin().equals(first.path().getOrigin()));
        SubscriptionList.Builder list = SubscriptionList.newBuilder().setEncoding(encoding());
        Path prefix = Path.newBuilder()
                .setTarget(first.target())
                .setOrigin(isOneOrigin ? first.path().getOrigin() : "")
                .build();
        if (!prefix.equals(Path.getDefaultInstance())) {
            list.setPrefix(prefix);
        }
        for (PathRequest request : requests) {
            Subscription.Builder one = list.addSubscriptionBuilder()
                    .setPath(
                            isOneOrigin
                                    ? request.path().toBuilder().clearOrigin().build()
                                    : request.path());
            if (request.mode() == PathRequest.Mode.ON_CHANGE) {
                one.setMode(SubscriptionMode.ON_CHANGE);
            } else {
                one.setMode(SubscriptionMode.SAMPLE)
                        .setSampleInterval(intervalOf(request).toNanos())
                        .setSuppressRedundant(options.suppressRedundant());
            }
            if (sendsOnlyChanges(request)) {
                one.setHeartbeatInterval(heartbeatOf(request).toNanos());
            }
        }
        return list.build();
    }

    /** The same in POLL mode. */
    SubscriptionList polled(List<PathRequest> requests) {
        return subscription(requests).toBuilder()
                .setMode(SubscriptionList.Mode.POLL)
                .build();
    }

    GetRequest get(PathRequest request) {
        return GetRequest.newBuilder()
                .setPrefix(Path.newBuilder().setTarget(request.target()))
                .addPath(request.path())
                .setEncoding(encoding())
                .build();
    }

    boolean sendsOnlyChanges(PathRequest request) {
        return request.mode() == PathRequest.Mode.ON_CHANGE || options.suppressRedundant();
    }

    /** The longest that a healthy box goes without sending the path. */
    Duration longestQuiet(PathRequest request) {
        return sendsOnlyChanges(request) ? heartbeatOf(request) : intervalOf(request);
    }

    private Duration heartbeatOf(PathRequest request) {
        return Collections.max(List.of(options.heartbeat(), intervalOf(request)));
    }

    /** Slow counters are sampled over twice a refresh, so that no two refreshes fall between two samples. */
    Duration intervalOf(PathRequest request) {
        Duration often =
                options.mapping().refresh(request.refresh()).multipliedBy(2).dividedBy(5);
        Duration wanted = often.isZero() ? interval : Collections.min(List.of(interval, often));
        return Collections.max(List.of(wanted, request.atLeast()));
    }
}
