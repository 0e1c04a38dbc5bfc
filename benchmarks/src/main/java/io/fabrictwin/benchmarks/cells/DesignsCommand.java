package io.fabrictwin.benchmarks.cells;

import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.operations.output.Table;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The tables of docs/validation/designs.md. Their figures are simulated times, the same on any machine. */
@Command(name = "designs", description = "Compare the fabric designs on the cell engine, and check it against htsim.")
public final class DesignsCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(
            arity = "0..1",
            paramLabel = "TABLE",
            description = "workloads (the default), queue-pairs, lossy, htsim, recorded or extrapolation.")
    String name = "workloads";

    @Option(names = "--only", paramLabel = "TEXT", description = "Only the rows whose first column has this text.")
    String only = "";

    private enum Name {
        WORKLOADS,
        QUEUE_PAIRS,
        LOSSY,
        HTSIM,
        RECORDED,
        EXTRAPOLATION
    }

    @Override
    public Integer call() {
        Table table = switch (YamlSection.constant(Name.class, name)) {
            case WORKLOADS -> DesignTables.workloads(only);
            case QUEUE_PAIRS -> DesignTables.queuePairs(only);
            case LOSSY -> DesignTables.lossy(only);
            case HTSIM -> HtsimCase.table(only);
            case RECORDED -> RecordedDesigns.table(only);
            case EXTRAPOLATION -> DesignTables.extrapolation(only);
        };
        PrintWriter out = spec.commandLine().getOut();
        table.print(out);
        out.flush();
        return 0;
    }
}
