package io.fabrictwin.benchmarks.cells;

import com.sun.management.ThreadMXBean;
import io.fabrictwin.app.output.Format;
import io.fabrictwin.app.output.Table;
import io.fabrictwin.emulator.cells.Detail;
import io.fabrictwin.emulator.cells.Simulation;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Placement;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.scenario.Workload;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.emulator.topology.Topology;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.Callable;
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

    /** The costs are those of this thread, and include setting the run up. */
    private record Cost(long cells, double cpuSeconds, long allocatedBytes) {}

    @Override
    public Integer call() {
        Topology topology = Preset.named(preset).topology();
        Table table =
                new Table("WORKLOAD", "CELLS", "MILLION CELLS PER CPU-SECOND", "BYTES ALLOCATED PER FURTHER CELL");
        boolean met = true;
        for (Workload workload : List.of(Workload.PERMUTATION, Workload.ALL_GATHER, Workload.ALL_TO_ALL)) {
            // Every flow of a round is then a whole number of packets. The first run also warms the compiler up.
            long sizeBytes = 4096L * topology.ports();
            Cost single = measure(topology, Step.of(workload, sizeBytes, 0));
            Cost twice = measure(topology, Step.of(workload, 2 * sizeBytes, 0));
            double speed = twice.cells() / twice.cpuSeconds();
            double bytesPerCell = (double) Math.max(0, twice.allocatedBytes() - single.allocatedBytes())
                    / (twice.cells() - single.cells());
            met &= speed >= TARGET_CELLS_PER_SECOND && bytesPerCell < TARGET_BYTES_PER_CELL;
            table.row(workload.label(), twice.cells(), Format.number(speed / 1e6), Format.number(bytesPerCell));
        }
        PrintWriter out = spec.commandLine().getOut();
        out.println((met ? "Met" : "Missed") + ": 10 million cells per CPU-second, with no allocation per cell.\n");
        table.print(out);
        out.flush();
        return met ? 0 : 1;
    }

    private Cost measure(Topology topology, Step step) {
        List<Integer> ports = Placement.SPREAD.place(topology, topology.ports(), new BitSet(), 1);
        Simulation simulation =
                Simulation.of(Scenario.on(topology).withJobs(List.of(Job.of("job", ports, List.of(step), 1))), mode);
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
