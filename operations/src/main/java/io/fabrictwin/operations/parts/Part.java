package io.fabrictwin.operations.parts;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.FabricWindow;

/** A name of the fabric, with what it is. A VOQ is named {@code ingress device|egress device|port|class}. */
public record Part(Type kind, String name) {
    /** Each has a page. */
    public enum Type {
        DEVICE,
        LINK,
        PORT,
        VOQ,
        HOST
    }

    /** Tells a port from a link, and a device from a host, by what the fabric had up to a moment. */
    public static Part named(Store store, Scope scope, HostPorts hosts, String name, long atNs) {
        Endpoint end = Endpoint.parse(name);
        if (end == null) {
            StoredRun run = store.run(scope);
            Windowed<FabricWindow> last = run.latestFabric(TimeRange.until(atNs));
            boolean isDevice = last != null
                    && run.at(last).devices().stream()
                            .anyMatch(device -> device.getDevice().equals(name));
            return new Part(isDevice || hosts.of(name).isEmpty() ? Type.DEVICE : Type.HOST, name);
        }
        return new Part(
                VoqName.parse(end.name()) != null
                        ? Type.VOQ
                        : store.names(scope).isPort(end) ? Type.PORT : Type.LINK,
                name);
    }
}
