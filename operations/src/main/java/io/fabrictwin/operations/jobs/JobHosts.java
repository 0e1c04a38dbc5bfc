package io.fabrictwin.operations.jobs;

import io.fabrictwin.analytics.store.HostSeries;
import io.fabrictwin.analytics.store.HostTable;
import io.fabrictwin.analytics.store.JobTable.Allocation;
import io.fabrictwin.formats.hosts.HostNames;
import io.fabrictwin.operations.hosts.HostPort;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.schemas.catalogue.Kind;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A job's hosts under the names that they report by, and their ports. */
final class JobHosts {
    private final HostTable table;
    private final Allocation job;
    private final HostPorts map;
    private final Set<String> ports;
    private final Map<String, Set<Kind>> reporting;
    private final HostNames reportedNames;
    private final Map<String, String> byReportedName = new TreeMap<>();

    JobHosts(HostTable table, HostPorts map, Allocation job, Map<String, Set<Kind>> reporting) {
        this.table = table;
        this.job = job;
        this.map = map;
        this.reporting = reporting;
        ports = Set.copyOf(job.ports());
        reportedNames = new HostNames(reporting.keySet());
        job.hosts()
                .forEach(host -> reportedNames.findAll(host).forEach(reported -> byReportedName.put(reported, host)));
    }

    /** The series of one kind, by the job's name for their host. */
    Map<String, List<HostSeries>> series(Kind kind, List<Long> edgesNs) {
        return table.series(kind, reportersOf(kind, byReportedName.keySet().stream()), edgesNs).stream()
                .collect(Collectors.groupingBy(
                        series -> byReportedName.getOrDefault(series.host(), series.host()),
                        TreeMap::new,
                        Collectors.toList()));
    }

    /** The probes that its leaves' hosts sent. They are reported by leaf. */
    List<HostSeries> probes(List<Long> edgesNs) {
        return table.series(
                Kind.PROBE,
                reportersOf(
                        Kind.PROBE, leaves().stream().map(reportedNames::find).filter(Objects::nonNull)),
                edgesNs);
    }

    Set<String> leaves() {
        return ports.stream().map(Reach::device).collect(Collectors.toSet());
    }

    boolean owns(String port) {
        return ports.contains(port);
    }

    List<String> silent() {
        Set<String> heard = Set.copyOf(byReportedName.values());
        return job.hosts().stream().filter(host -> !heard.contains(host)).toList();
    }

    List<String> unmapped() {
        return job.hosts().stream().filter(host -> portsOf(host).isEmpty()).toList();
    }

    List<String> portsOf(String host) {
        return map.of(host).stream().map(HostPort::port).filter(ports::contains).toList();
    }

    /** The port of one NIC, or all of the host's where that is not known. */
    List<String> portsOf(String host, List<String> nicNames) {
        List<String> own = map.of(host).stream()
                .filter(port -> port.isNic(nicNames))
                .map(HostPort::port)
                .toList();
        return own.isEmpty() ? portsOf(host) : own;
    }

    /** The port itself where its host is not known. */
    String hostOn(String port) {
        HostPort place = map.on(port);
        return place == null ? port : place.host();
    }

    private List<String> reportersOf(Kind kind, Stream<String> names) {
        return names.filter(name -> reporting.getOrDefault(name, Set.of()).contains(kind))
                .toList();
    }
}
