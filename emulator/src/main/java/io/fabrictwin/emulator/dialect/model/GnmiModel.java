package io.fabrictwin.emulator.dialect.model;

import io.fabrictwin.gnmi.wire.CapabilityResponse;
import io.fabrictwin.gnmi.wire.SubscriptionList;

/** What one box offers over gNMI. A request that it refuses throws {@link io.grpc.StatusRuntimeException}. */
public interface GnmiModel {
    CapabilityResponse capabilities();

    ServerRules rules();

    Selection select(Query query);

    /** Returns the request as this box takes it, with every mode and interval settled. */
    SubscriptionList accept(SubscriptionList request);

    /** Runs the box's own polling of its chips. It is called once a second. */
    void tick(Snapshot now);
}
