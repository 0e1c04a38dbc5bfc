package io.fabrictwin.app.cli;

import io.fabrictwin.app.jobs.JobImport;
import io.fabrictwin.app.jobs.JobReport;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.collectors.slurm.HostMap;
import io.fabrictwin.collectors.slurm.SacctFile;
import io.fabrictwin.schemas.input.BadInputException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "job",
        description = "Was it the network? Answer for one Slurm job, or import jobs.",
        footer = {"%nWrite the file to import with:%n  " + SacctFile.COMMAND})
final class JobCommand implements Callable<Integer> {
    @Parameters(paramLabel = "ID", arity = "0..1", description = "The job to answer for.")
    @Nullable
    String id;

    @Option(names = "--import", paramLabel = "FILE", description = "Import the output of sacct --parsable2.")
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

    @Mixin
    RunOptions run;

    @Mixin
    OutputOptions output;

    @Override
    public Integer call() {
        boolean imports = sacct != null || hosts != null;
        if (imports == (id != null)) {
            throw new BadInputException(
                    "give either a job's ID, or --import and --hosts; see 'fabric-twin job --help'");
        }
        if (id != null) {
            try (OpenStore open = run.store.read()) {
                JobReport report =
                        JobReport.read(open.store(), run.select(open).scope(), id, RangeOptions.momentNs(null));
                output.print(report, report::print);
            }
            return 0;
        }
        HostMap map = hosts == null ? null : HostMap.read(hosts);
        ZoneId sacctZone = zone == null ? ZoneId.systemDefault() : zone;
        SacctFile.Content jobs = sacct == null ? null : SacctFile.read(sacct, sacctZone);
        try (OpenStore open = run.store.write()) {
            JobImport done = JobImport.store(
                    open.store(), run.select(open).scope().fabric(), map, jobs, zone == null ? sacctZone : null);
            output.print(done, done::print);
        }
        return 0;
    }
}
