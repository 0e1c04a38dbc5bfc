package io.fabrictwin.app.jobs;

import io.fabrictwin.analytics.store.JobTable;
import io.fabrictwin.analytics.store.JobTable.Allocation;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.app.output.Format;
import io.fabrictwin.collectors.slurm.HostList;
import io.fabrictwin.collectors.slurm.HostMap;
import io.fabrictwin.collectors.slurm.SacctFile;
import io.fabrictwin.collectors.slurm.SlurmJob;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What an import of jobs and hosts stored. */
public record JobImport(
        String fabric, int allocations, int running, int neverStarted, int hosts, int ports, List<String> warnings) {

    /**
     * Stores whichever of the two is given. Jobs are joined with the new map, or else with the stored one.
     *
     * @param assumedZone the zone in which the jobs were read, or null where the user named it
     */
    public static JobImport store(
            Store store,
            String fabric,
            @Nullable HostMap map,
            SacctFile.@Nullable Content jobs,
            @Nullable ZoneId assumedZone) {
        JobTable table = store.jobs(fabric);
        Map<String, String> hostByPort = new TreeMap<>();
        if (map == null) {
            hostByPort.putAll(table.hostByPort());
        } else {
            map.hostByPort().forEach((port, host) -> hostByPort.put(port.toString(), host));
            table.replaceHosts(hostByPort);
        }
        if (hostByPort.isEmpty()) {
            throw new BadInputException(
                    "no map of hosts to ports is stored: give one with --hosts, as CSV with the columns host,device,port");
        }
        Map<String, List<String>> portsByHost = new HashMap<>();
        hostByPort.forEach((port, host) ->
                portsByHost.computeIfAbsent(host, unused -> new ArrayList<>()).add(port));

        List<SlurmJob> read = jobs == null ? List.of() : jobs.jobs();
        table.add(read.stream().map(job -> allocation(job, portsByHost)).toList());

        List<String> warnings = new ArrayList<>(jobs == null ? List.of() : jobs.warnings());
        if (jobs != null && jobs.localTimes() && assumedZone != null) {
            warnings.add("times without a zone were read as " + assumedZone + "; if sacct ran in another, give --zone");
        }
        Set<String> unmapped = new HashSet<>();
        read.forEach(job -> job.hosts().stream()
                .filter(host -> !portsByHost.containsKey(host))
                .forEach(unmapped::add));
        if (!unmapped.isEmpty()) {
            warnings.add("the map has no port for " + Format.count(unmapped.size(), "host") + ": "
                    + Text.quote(HostList.compress(unmapped)));
        }
        return new JobImport(
                fabric,
                read.size(),
                (int) read.stream().filter(job -> job.end() == null).count(),
                jobs == null ? 0 : jobs.neverStarted(),
                portsByHost.size(),
                hostByPort.size(),
                warnings);
    }

    public void print(PrintWriter out) {
        out.println("Imported " + Format.count(allocations, "allocation") + " (" + running + " running) into fabric "
                + fabric + (neverStarted > 0 ? "; passed over " + neverStarted + " that never started" : ""));
        out.println("The host map has " + Format.count(hosts, "host") + " on " + Format.count(ports, "port"));
        warnings.forEach(warning -> out.println("Note: " + Text.printable(warning)));
    }

    private static Allocation allocation(SlurmJob job, Map<String, List<String>> portsByHost) {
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
                        .flatMap(host -> portsByHost.getOrDefault(host, List.of()).stream())
                        .toList());
    }
}
