package io.fabrictwin.app.emulate;

import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Table;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A fault of the script. Times count from the start of the run. */
public record ScriptedFault(
        String kind, String part, long atNs, @Nullable Long endNs) {
    static List<ScriptedFault> of(List<Fault> faults, long durationNs) {
        return faults.stream()
                .filter(fault -> fault.atNs() < durationNs)
                .map(fault -> new ScriptedFault(
                        fault.type().label(),
                        fault.part().name(),
                        fault.atNs(),
                        fault.endNs() == Scenario.NEVER ? null : fault.endNs()))
                .toList();
    }

    static void print(List<ScriptedFault> faults, PrintWriter out) {
        if (faults.isEmpty()) {
            return;
        }
        Table table = new Table("SCRIPTED", "PART", "AT", "FOR");
        for (ScriptedFault fault : faults) {
            String lasts = fault.endNs == null ? "good" : Format.duration((double) (fault.endNs - fault.atNs));
            table.row(fault.kind, fault.part, Format.duration((double) fault.atNs), lasts);
        }
        out.println();
        table.print(out);
    }
}
