package io.fabrictwin.benchmarks.cells;

import com.sun.management.ThreadMXBean;
import io.fabrictwin.emulator.cells.Detail;
import io.fabrictwin.emulator.cells.Simulation;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Nccl;
import io.fabrictwin.emulator.scenario.Placement;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.scenario.Workload;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Table;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Cells delivered for each second of CPU, and the memory allocated for each. */
@Command(name = "cells", description = "Measure how fast the cell engine moves cells.")
public final class CellsCommand implements Callable<Integer> {
    private static final double TARGET_CELLS_PER_SECOND = 10e6;
    private static final double TARGET_BYTES_PER_CELL = 1;

    @Spec
    CommandSpec spec;

    @Option(names = "--preset", description = "Default: ddc-1280.")
    String preset = Preset.DDC_1280.label();

    @Option(names = "--mode", description = "cell (the default) or credit.")
    Detail mode = Detail.CELL;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "WORKLOAD",
            description = "As the first column names them. Default: all.")
    List<String> only = List.of();

    /** The costs are those of this thread, and include setting the run up. */
    private record Cost(long cells, double cpuSeconds, long allocatedBytes) {}

    private record Case(Workload workload, @Nullable Nccl nccl) {
        String label() {
            return workload.label() + (nccl == null ? "" : "-nccl");
        }
    }

    @Override
    public Integer call() {
        Topology topology = Preset.named(preset).topology();
        Table table =
                new Table("WORKLOAD", "CELLS", "MILLION CELLS PER CPU-SECOND", "BYTES ALLOCATED PER FURTHER CELL");
        boolean met = true;
        for (Case run : cases().stream()
                .filter(each -> only.isEmpty() || only.contains(each.label()))
                .toList()) {
            // Every flow of a round is then a whole number of packets. The first run also warms the compiler up.
            long sizeBytes = 4096L * topology.ports();
            Cost single = measure(topology, run, sizeBytes);
            Cost twice = measure(topology, run, 2 * sizeBytes);
            double speed = twice.cells() / twice.cpuSeconds();
            double bytesPerCell = (double) Math.max(0, twice.allocatedBytes() - single.allocatedBytes())
                    / (twice.cells() - single.cells());
            met &= speed >= TARGET_CELLS_PER_SECOND && bytesPerCell < TARGET_BYTES_PER_CELL;
            table.row(run.label(), twice.cells(), Format.number(speed / 1e6), Format.number(bytesPerCell));
        }
        PrintWriter out = spec.commandLine().getOut();
        out.println((met ? "Met" : "Missed") + ": 10 million cells per CPU-second, with no allocation per cell.\n");
        table.print(out);
        out.flush();
        return met ? 0 : 1;
    }

    private static List<Case> cases() {
        Nccl oneChannel = Nccl.DEFAULT.withConnections(1, 1, false);
        return Stream.concat(
                        Arrays.stream(Workload.values()).map(workload -> new Case(workload, null)),
                        Stream.of(new Case(Workload.ALL_GATHER, oneChannel), new Case(Workload.ALL_TO_ALL, oneChannel)))
                .toList();
    }

    private Cost measure(Topology topology, Case run, long sizeBytes) {
        Step step = Step.of(run.workload(), sizeBytes, 0);
        List<Integer> ports = Placement.SPREAD.place(topology, topology.ports(), new BitSet(), 1);
        Simulation simulation = Simulation.of(
                Scenario.on(topology)
                        .withJobs(List.of(Job.of("job", ports, List.of(step), 1).withNccl(run.nccl()))),
                mode);
        ThreadMXBean thread = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long startNs = thread.getCurrentThreadCpuTime();
        long startBytes = thread.getCurrentThreadAllocatedBytes();
        long cells = simulation.run().cells();
        return new Cost(
                cells,
                (thread.getCurrentThreadCpuTime() - startNs) / 1e9,
                thread.getCurrentThreadAllocatedBytes() - startBytes);
    }
}
