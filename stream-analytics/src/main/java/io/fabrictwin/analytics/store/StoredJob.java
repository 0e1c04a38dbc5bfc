package io.fabrictwin.analytics.store;

import io.fabrictwin.schemas.catalogue.Endpoint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a scheduler's job.
 *
 * @param attempt tells the runs of a requeued job apart
 * @param endNs null while it runs
 */
public record StoredJob(
        String id,
        int attempt,
        String name,
        String user,
        String state,
        long startNs,
        @Nullable Long endNs,
        List<String> hosts,
        List<Endpoint> ports) {

    public StoredJob {
        hosts = List.copyOf(hosts);
        ports = List.copyOf(ports);
    }
}
