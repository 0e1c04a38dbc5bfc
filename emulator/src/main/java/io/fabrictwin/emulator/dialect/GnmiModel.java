package io.fabrictwin.emulator.dialect;

import io.fabrictwin.schemas.wire.gnmi.CapabilityResponse;
import io.fabrictwin.schemas.wire.gnmi.Encoding;
import io.fabrictwin.schemas.wire.gnmi.Path;
import io.fabrictwin.schemas.wire.gnmi.SubscriptionList;

/** What one device offers over gNMI. A request that it refuses throws {@link io.grpc.StatusRuntimeException}. */
public interface GnmiModel {
    CapabilityResponse capabilities();

    Selection select(Path prefix, Path path, Encoding encoding);

    /** Returns the request as this device takes it, with every mode and interval settled. */
    SubscriptionList accept(SubscriptionList request);
}
