package io.fabrictwin.app.cli;

import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.app.inputs.HostDataImport;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.formats.hosts.HostMap;
import io.fabrictwin.operations.jobs.JobImport;
import io.fabrictwin.operations.jobs.JobOverview;
import io.fabrictwin.operations.jobs.JobReport;
import io.fabrictwin.operations.schedulers.JobListing;
import io.fabrictwin.operations.schedulers.SacctFile;
import io.fabrictwin.schemas.input.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "job",
        description =
                "Was it the network? Answer for one job, list the jobs with the slowed ones first, or import jobs.",
        footer = {"%nWrite the file to import with:%n  " + SacctFile.COMMAND})
final class JobCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "ID",
            arity = "0..1",
            description = "The job to answer for. Without it, the last hour's jobs are listed.")
    @Nullable
    String id;

    @Option(
            names = "--import",
            paramLabel = "FILE",
            description =
                    "Import the output of sacct --parsable2, of kubectl get pods -o json or of kube-state-metrics.")
    @Nullable
    Path sacct;

    @Option(
            names = "--hosts",
            paramLabel = "FILE",
            description = "Store a map of hosts to ports: CSV with the columns host,device,port.")
    @Nullable
    Path hosts;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The time zone in which sacct ran. Default: this machine's.")
    @Nullable
    ZoneId zone;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            converter = RangeOptions.TimeConverter.class,
            description =
                    "Where the scheduler gave the ID to several jobs: the one that had it then. Default: the latest.")
    @Nullable
    Instant at;

    @Option(
            names = "--host-data",
            paramLabel = "FILE",
            arity = "1..*",
            description = "Add hosts' files to the run: NCCL's logs, or saved Prometheus metrics.")
    List<Path> hostData = new ArrayList<>();

    @Mixin
    RangeOptions range;

    @Mixin
    RunOptions run;

    @Mixin
    OutputOptions output;

    @Override
    public Integer call() throws IOException {
        boolean imports = sacct != null || hosts != null;
        if ((imports || !hostData.isEmpty()) && (id != null || range.isGiven() || (imports && !hostData.isEmpty()))) {
            throw new BadInputException(
                    "ask about jobs, or import them, or add --host-data: one at a time; see 'fabric-twin job --help'");
        }
        if (id == null && at != null) {
            throw new BadInputException("--at goes with a job's ID");
        }
        if (imports) {
            importJobs();
        } else if (hostData.isEmpty()) {
            answer();
        } else {
            try (OpenStore open = run.store.write()) {
                HostDataImport done =
                        HostDataImport.store(open.store(), run.select(open).scope(), hostData);
                output.print(done, done::print);
            }
        }
        return 0;
    }

    private void answer() {
        try (OpenStore open = run.store.read()) {
            StoredRun stored = run.select(open);
            long nowNs = RangeOptions.momentNs(null);
            if (id == null) {
                JobOverview jobs = JobOverview.read(open.store(), stored.scope(), range.of(stored), nowNs);
                output.print(jobs, jobs::print);
            } else {
                JobReport report = JobReport.read(open.store(), stored.scope(), id, at, range.of(stored), nowNs);
                output.print(report, report::print);
            }
        }
    }

    private void importJobs() {
        HostMap map = hosts == null ? null : HostMap.read(hosts);
        ZoneId sacctZone = zone == null ? ZoneId.systemDefault() : zone;
        JobListing jobs = sacct == null ? null : JobListing.read(sacct, sacctZone);
        try (OpenStore open = run.store.write()) {
            JobImport done =
                    JobImport.store(open.store(), run.select(open).scope(), map, jobs, zone == null ? sacctZone : null);
            output.print(done, done::print);
        }
    }
}
