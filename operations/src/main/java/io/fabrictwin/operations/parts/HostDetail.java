package io.fabrictwin.operations.parts;

import io.fabrictwin.analytics.store.HostTable;
import io.fabrictwin.analytics.store.JobTable;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.WindowParts;
import io.fabrictwin.formats.hosts.HostNames;
import io.fabrictwin.operations.hosts.HostPort;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.wire.results.PortWindow;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A host in one window.
 *
 * @param cables all the ports that it is cabled to
 * @param ports those of them that have a recent result
 */
public record HostDetail(List<HostPort> cables, List<PortWindow> ports, List<String> jobs) {
    /** A host that is scraped less often than this is not found by its short name. */
    private static final long RECENT_NS = Duration.ofMinutes(5).toNanos();

    public static HostDetail read(WindowParts window, JobTable jobs, HostPorts hosts, String host, long atNs) {
        List<HostPort> cables = hosts.of(host);
        List<Endpoint> names = ends(cables);
        return new HostDetail(
                cables,
                window.portsOf(names.stream().map(Endpoint::device).toList()).stream()
                        .filter(port -> names.contains(new Endpoint(port.getDevice(), port.getPort())))
                        .toList(),
                PortDetail.jobsOn(jobs, names, atNs));
    }

    public static List<Endpoint> portsOf(HostPorts hosts, String host) {
        return ends(hosts.of(host));
    }

    /** Its exporters may name it with its domain where the boxes do not, or the reverse. */
    public static List<String> reportedNames(HostTable hosts, String host, TimeRange range) {
        return Stream.of(range.toNs(), range.fromNs() + RECENT_NS)
                .map(endNs -> new HostNames(hosts.reporting(new TimeRange(endNs - RECENT_NS, endNs))
                                .keySet())
                        .findAll(host))
                .filter(names -> !names.isEmpty())
                .findFirst()
                .orElse(List.of(host));
    }

    private static List<Endpoint> ends(List<HostPort> cables) {
        return cables.stream()
                .map(cable -> Endpoint.parse(cable.port()))
                .filter(Objects::nonNull)
                .toList();
    }
}
