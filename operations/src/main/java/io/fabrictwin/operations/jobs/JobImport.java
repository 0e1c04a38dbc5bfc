package io.fabrictwin.operations.jobs;

import io.fabrictwin.analytics.store.HostTable;
import io.fabrictwin.analytics.store.JobTable;
import io.fabrictwin.analytics.store.JobTable.Allocation;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.formats.hosts.HostList;
import io.fabrictwin.formats.hosts.HostMap;
import io.fabrictwin.operations.hosts.HostPort;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.schedulers.JobListing;
import io.fabrictwin.operations.schedulers.ScheduledJob;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Scope;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What an import of jobs and hosts stored. */
public record JobImport(
        String fabric,
        int allocations,
        int running,
        int neverStarted,
        int leftOut,
        int hosts,
        int ports,
        List<String> warnings) {

    /**
     * Stores whichever of the two is given. Jobs are joined with the new map, or else with the stored one.
     *
     * @param assumedZone the zone in which the jobs were read, or null where the user named it
     */
    public static JobImport store(
            Store store, Scope scope, @Nullable HostMap map, @Nullable JobListing jobs, @Nullable ZoneId assumedZone) {
        JobTable table = store.jobs(scope);
        if (map != null) {
            table.hosts()
                    .replaceMap(map.hostByPort().entrySet().stream()
                            .map(row -> new HostTable.Mapped(
                                    row.getKey().toString(),
                                    row.getValue(),
                                    map.nicByPort().getOrDefault(row.getKey(), "")))
                            .toList());
        }
        List<ScheduledJob> read = jobs == null ? List.of() : jobs.jobs();
        HostPorts ports = HostPorts.read(table.hosts(), hostsOf(jobs));
        if (ports.hosts() == 0) {
            throw new BadInputException(
                    "no map of hosts to ports is stored, and neither LLDP nor a port's description names a host:"
                            + " give one with --hosts, as CSV with the columns host,device,port");
        }
        table.add(read.stream().map(job -> allocation(job, ports)).toList());
        List<String> warnings = new ArrayList<>(jobs == null ? List.of() : jobs.warnings());
        if (jobs != null && jobs.localTimes() && assumedZone != null) {
            warnings.add("times without a zone were read as " + assumedZone + "; if sacct ran in another, give --zone");
        }
        Set<String> unmapped = new HashSet<>();
        read.forEach(job ->
                job.hosts().stream().filter(host -> ports.of(host).isEmpty()).forEach(unmapped::add));
        if (!unmapped.isEmpty()) {
            warnings.add("the map has no port for " + Format.count(unmapped.size(), "host") + ": "
                    + Text.quote(HostList.compress(unmapped)));
        }
        return new JobImport(
                scope.fabric(),
                read.size(),
                (int) read.stream().filter(job -> job.end() == null).count(),
                jobs == null ? 0 : jobs.neverStarted(),
                jobs == null ? 0 : jobs.leftOut(),
                ports.hosts(),
                ports.all().size(),
                warnings);
    }

    public void print(PrintWriter out) {
        out.println("Imported " + Format.count(allocations, "allocation") + " (" + running + " running) into fabric "
                + fabric + (neverStarted > 0 ? "; passed over " + neverStarted + " that never started" : "")
                + (leftOut > 0 ? "; left out " + Format.count(leftOut, "row") + " that could not be read" : ""));
        out.println("The host map has " + Format.count(hosts, "host") + " on " + Format.count(ports, "port"));
        warnings.forEach(warning -> out.println("Note: " + Text.printable(warning)));
    }

    static Set<String> hostsOf(@Nullable JobListing jobs) {
        return jobs == null
                ? Set.of()
                : jobs.jobs().stream().flatMap(job -> job.hosts().stream()).collect(Collectors.toSet());
    }

    static Allocation allocation(ScheduledJob job, HostPorts ports) {
        return new Allocation(
                job.id(),
                job.name(),
                job.user(),
                job.state(),
                ChronoUnit.NANOS.between(Instant.EPOCH, job.start()),
                job.end() == null ? null : ChronoUnit.NANOS.between(Instant.EPOCH, job.end()),
                job.hosts(),
                job.hosts().stream()
                        .distinct()
                        .flatMap(host -> ports.of(host).stream().map(HostPort::port))
                        .toList());
    }
}
