package io.fabrictwin.operations.parts;

import io.fabrictwin.analytics.store.JobTable;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.WindowParts;
import io.fabrictwin.operations.hosts.HostPort;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.wire.results.PortWindow;
import io.fabrictwin.schemas.wire.results.VoqWindow;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A host's port in one window.
 *
 * @param port null where it has no recent result
 * @param jobs those that held it then
 * @param voqs the deepest toward it
 */
public record PortDetail(
        @Nullable PortWindow port, @Nullable HostPort host, List<String> jobs, List<VoqWindow> voqs) {
    private static final int VOQS_SHOWN = 2_000;

    public static PortDetail read(WindowParts window, JobTable jobs, HostPorts hosts, Endpoint name, long atNs) {
        PortWindow port = window.portsOf(List.of(name.device())).stream()
                .filter(each -> each.getPort().equals(name.name()))
                .findAny()
                .orElse(null);
        if (port == null) {
            DeviceDetail.find(window, name.device());
        }
        return new PortDetail(
                port,
                hosts.on(name.toString()),
                jobsOn(jobs, List.of(name), atNs),
                deepest(window.voqsToward(name), VOQS_SHOWN));
    }

    static List<String> jobsOn(JobTable jobs, List<Endpoint> ports, long atNs) {
        Set<String> names = ports.stream().map(Endpoint::toString).collect(Collectors.toSet());
        return jobs.during(new TimeRange(atNs, atNs)).stream()
                .filter(job -> job.ports().stream().anyMatch(names::contains))
                .map(JobTable.Allocation::job)
                .distinct()
                .toList();
    }

    static List<VoqWindow> deepest(List<VoqWindow> voqs, int limit) {
        return voqs.stream()
                .sorted(Comparator.comparingDouble((VoqWindow voq) -> Math.max(
                                voq.getDepthBytes().getValue(),
                                voq.getDepthBytes().getLow()))
                        .thenComparingDouble(VoqWindow::getDrainedBps)
                        .reversed())
                .limit(limit)
                .toList();
    }
}
