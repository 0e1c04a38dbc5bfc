package io.fabrictwin.operations.hosts;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.schemas.telemetry.Scope;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The last map of hosts that was read, kept for a short while. A large fabric's takes half a second to read. Thread-safe. */
public final class RecentHostPorts {
    private static final long KEPT_NS = Duration.ofSeconds(30).toNanos();

    private record Kept(Scope scope, long readNs, HostPorts map) {}

    private final Store store;
    private @Nullable Kept kept;

    public RecentHostPorts(Store store) {
        this.store = store;
    }

    public synchronized HostPorts of(Scope scope, long nowNs) {
        if (kept == null || !kept.scope().equals(scope) || Math.abs(nowNs - kept.readNs()) > KEPT_NS) {
            kept = new Kept(scope, nowNs, HostPorts.read(store.jobs(scope).hosts()));
        }
        return kept.map();
    }
}
