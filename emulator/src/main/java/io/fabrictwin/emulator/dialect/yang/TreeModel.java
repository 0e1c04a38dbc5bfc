package io.fabrictwin.emulator.dialect.yang;

import io.fabrictwin.emulator.dialect.model.Answers;
import io.fabrictwin.emulator.dialect.model.Box;
import io.fabrictwin.emulator.dialect.model.GnmiModel;
import io.fabrictwin.emulator.dialect.model.Query;
import io.fabrictwin.emulator.dialect.model.Selection;
import io.fabrictwin.emulator.dialect.model.ServerRules;
import io.fabrictwin.emulator.dialect.model.Snapshot;
import io.fabrictwin.gnmi.wire.CapabilityResponse;
import io.fabrictwin.gnmi.wire.Encoding;
import io.fabrictwin.gnmi.wire.Subscription;
import io.fabrictwin.gnmi.wire.SubscriptionList;
import io.fabrictwin.gnmi.wire.SubscriptionMode;
import io.grpc.Status;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/**
 * A box that follows the gNMI specification, over a YANG tree.
 *
 * @param branches by device
 * @param polling what the box does each second
 */
record TreeModel(
        CapabilityResponse capabilities,
        ServerRules rules,
        long minIntervalNs,
        Map<Integer, List<Branch>> branches,
        Consumer<Snapshot> polling)
        implements GnmiModel {
    static final long FASTEST_NS = 100_000_000L;
    static final int SUBSCRIPTIONS = 32;

    TreeModel(
            CapabilityResponse capabilities,
            ServerRules rules,
            long minIntervalNs,
            Map<Integer, List<Branch>> branches) {
        this(capabilities, rules, minIntervalNs, branches, now -> {});
    }

    static Map<Integer, List<Branch>> byDevice(Box box, IntFunction<List<Branch>> branchesOf) {
        return box.devices().stream()
                .collect(Collectors.toMap(device -> device, branchesOf::apply, (a, b) -> a, TreeMap::new));
    }

    @Override
    public Selection select(Query query) {
        checkEncoding(query.encoding());
        return new TreeSelection(branches, query, TreeSelection.Stamps.SENDING);
    }

    @Override
    public SubscriptionList accept(SubscriptionList request) {
        SubscriptionList.Builder accepted = request.toBuilder();
        if (request.getMode() == SubscriptionList.Mode.STREAM) {
            for (Subscription.Builder subscription : accepted.getSubscriptionBuilderList()) {
                if (subscription.getMode() != SubscriptionMode.ON_CHANGE) {
                    subscription.setMode(SubscriptionMode.SAMPLE);
                    Answers.settleInterval(subscription, minIntervalNs);
                }
            }
        }
        return accepted.build();
    }

    @Override
    public void tick(Snapshot now) {
        polling.accept(now);
    }

    void checkEncoding(Encoding encoding) {
        if (encoding == Encoding.ASCII
                || !capabilities.getSupportedEncodingsList().contains(encoding)) {
            throw Status.UNIMPLEMENTED
                    .withDescription("unsupported encoding: " + encoding)
                    .asRuntimeException();
        }
    }
}
