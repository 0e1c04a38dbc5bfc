package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.mapping.GnmiProfile;
import io.fabrictwin.collectors.mapping.Request;
import io.fabrictwin.schemas.wire.gnmi.CapabilityResponse;
import io.fabrictwin.schemas.wire.gnmi.Encoding;
import io.fabrictwin.schemas.wire.gnmi.GetRequest;
import io.fabrictwin.schemas.wire.gnmi.Path;
import io.fabrictwin.schemas.wire.gnmi.Subscription;
import io.fabrictwin.schemas.wire.gnmi.SubscriptionList;
import io.fabrictwin.schemas.wire.gnmi.SubscriptionMode;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** What to ask one box for, and in which words. */
record Plan(GnmiProfile profile, Encoding encoding, GnmiOptions options, Duration interval) {

    static Plan of(CapabilityResponse capabilities, GnmiOptions options, Duration interval) {
        GnmiProfile profile = options.profile() == null ? GnmiProfile.pick(capabilities) : options.profile();
        Encoding best = Stream.of(profile.encoding(), Encoding.PROTO, Encoding.JSON_IETF, Encoding.JSON)
                .filter(capabilities.getSupportedEncodingsList()::contains)
                .findFirst()
                .orElse(profile.encoding());
        return new Plan(profile, options.encoding() == null ? best : options.encoding(), options, interval);
    }

    /**
     * The requests share a target. Their origin goes in the prefix if they share that too, as more boxes take it there.
     */
    SubscriptionList subscription(List<Request> requests) {
        Request first = requests.get(0);
        boolean isOneOrigin = requests.stream()
                .allMatch(request ->
                        request.path().getOrigin().equals(first.path().getOrigin()));
        SubscriptionList.Builder list = SubscriptionList.newBuilder().setEncoding(encoding);
        Path prefix = Path.newBuilder()
                .setTarget(first.target())
                .setOrigin(isOneOrigin ? first.path().getOrigin() : "")
                .build();
        if (!prefix.equals(Path.getDefaultInstance())) {
            list.setPrefix(prefix);
        }
        for (Request request : requests) {
            Subscription.Builder one = list.addSubscriptionBuilder()
                    .setPath(
                            isOneOrigin
                                    ? request.path().toBuilder().clearOrigin().build()
                                    : request.path());
            if (request.mode() == Request.Mode.ON_CHANGE) {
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

    GetRequest get(Request request) {
        return GetRequest.newBuilder()
                .setPrefix(Path.newBuilder().setTarget(request.target()))
                .addPath(request.path())
                .setEncoding(encoding)
                .build();
    }

    boolean sendsOnlyChanges(Request request) {
        return request.mode() == Request.Mode.ON_CHANGE || options.suppressRedundant();
    }

    /** The longest that a healthy box goes without sending the path. */
    Duration longestQuiet(Request request) {
        return sendsOnlyChanges(request) ? heartbeatOf(request) : intervalOf(request);
    }

    private Duration heartbeatOf(Request request) {
        return Collections.max(List.of(options.heartbeat(), intervalOf(request)));
    }

    /** Slow counters are sampled over twice a refresh, so that no two refreshes fall between two samples. */
    private Duration intervalOf(Request request) {
        Duration often =
                options.mapping().refresh(request.refresh()).multipliedBy(2).dividedBy(5);
        Duration wanted = often.isZero() ? interval : Collections.min(List.of(interval, often));
        return Collections.max(List.of(wanted, request.atLeast()));
    }
}
