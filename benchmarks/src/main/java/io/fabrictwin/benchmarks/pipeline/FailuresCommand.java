package io.fabrictwin.benchmarks.pipeline;

import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.twin.load.RecordedLoad;
import io.fabrictwin.twin.whatif.Changes;
import io.fabrictwin.twin.whatif.WhatIf;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Exits with 1 where ranking takes longer than the replay on the largest fabric. */
@Command(
        name = "failures",
        description = "Time what-if --each against the replay, on irregular fabrics with uneven load.")
public final class FailuresCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(names = "--leaves", split = ",", description = "Default: 25,250,1000.")
    List<Integer> sizes = List.of(25, 250, 1000);

    @Option(names = "--samples", description = "Default: ${DEFAULT-VALUE}.")
    int samples = 8;

    @Option(names = "--no-voqs", description = "Without VOQ counters, as on EOS.")
    boolean noVoqs;

    @Override
    public Integer call() throws IOException {
        ThreadMXBean thread = ManagementFactory.getThreadMXBean();
        Table table = new Table("LEAVES", "FAILURES", "CPU, REPLAYING", "CPU, RANKING");
        boolean met = true;
        for (int leaves : sizes) {
            Queue<Telemetry> records = new IrregularFabric(leaves, !noVoqs).records(samples);
            long startNs = thread.getCurrentThreadCpuTime();
            RecordedLoad load = RecordedLoad.read(
                    new TelemetrySource() {
                        @Override
                        public @Nullable Telemetry next() {
                            return records.poll();
                        }

                        @Override
                        public void close() {}
                    },
                    BusyFabric.SETTINGS,
                    done -> {});
            long replayNs = thread.getCurrentThreadCpuTime() - startNs;
            int failures = new WhatIf(load).each(Changes.NONE).failures().size();
            long rankNs = thread.getCurrentThreadCpuTime() - startNs - replayNs;
            met = rankNs <= replayNs;
            table.row(leaves, failures, Format.duration((double) replayNs), Format.duration((double) rankNs));
        }
        PrintWriter out = spec.commandLine().getOut();
        out.println((met ? "Met" : "Missed") + ": on the last fabric, ranking takes no longer than the replay.\n");
        table.print(out);
        out.flush();
        return met ? 0 : 1;
    }
}
