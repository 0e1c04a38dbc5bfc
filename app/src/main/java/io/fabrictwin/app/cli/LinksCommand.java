package io.fabrictwin.app.cli;

import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.formats.csv.CablingPlan;
import io.fabrictwin.operations.cabling.CableRanking;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.fabric.PlannedCable;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.twin.optics.OpticLevels;
import io.fabrictwin.twin.optics.Repair;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "links",
        description = "Rank the cables by their errors, light and incidents, and say which end to clean or swap.")
final class LinksCommand implements Callable<Integer> {
    @Option(names = "--limit", paramLabel = "N", description = "How many cables to list. Default: ${DEFAULT-VALUE}.")
    int limit = 20;

    @Option(
            names = "--plan",
            paramLabel = "FILE",
            description = "The plan that gives racks and labels. Default: the config's cabling-plan.")
    @Nullable
    Path planFile;

    @Mixin
    RunOptions run;

    @Mixin
    RangeOptions range;

    @Mixin
    OutputOptions output;

    @Override
    public Integer call() {
        if (limit < 1) {
            throw new BadInputException("--limit must be 1 or more");
        }
        List<PlannedCable> given = planFile == null ? null : CablingPlan.read(planFile);
        try (OpenStore open = run.store.read()) {
            StoredRun stored = run.select(open);
            CableRanking all = CableRanking.of(
                    stored, range.of(stored), range.momentNs(), given != null ? given : run.plan(stored));
            CableRanking worst = all.worst(limit);
            output.print(worst, out -> print(worst, all.cables().size(), out));
        }
        return 0;
    }

    private static void print(CableRanking ranking, int found, PrintWriter out) {
        out.println(Text.printable(verdict(ranking)));
        out.println(Text.printable("Fabric " + ranking.fabric() + ", run " + ranking.run() + "; "
                + ranking.freshness().describe()));
        out.println(Format.count(ranking.cablesSeen(), "cable") + " seen: " + found + " at risk or with incidents, "
                + ranking.cablesUnjudged() + " not judged for want of a state or of error counters");
        out.println(
                ranking.opticsSeen() == 0
                        ? "No optic reports its light"
                        : Format.count(ranking.opticsSeen(), "optic") + " seen"
                                + (ranking.opticsWithoutLimits() == 0
                                        ? ""
                                        : ", " + ranking.opticsWithoutLimits()
                                                + " with no limits, of which only a change is judged"));
        if (ranking.cables().isEmpty()) {
            return;
        }
        Table table = new Table(
                "SUSPECT END",
                "OTHER END",
                "STATE",
                "RISK",
                "FEC FIXED/S",
                "FEC LOST/S",
                "CRC/S",
                "ISOLATED IN",
                "INCIDENTS");
        for (CableRanking.Ranked cable : ranking.cables()) {
            LinkWindow end = cable.ends().isEmpty()
                    ? LinkWindow.getDefaultInstance()
                    : cable.ends().get(0);
            table.row(
                    cable.suspect(),
                    Objects.toString(cable.peer(), "unknown"),
                    cable.ends().isEmpty() ? "-" : Json.label(end.getState()),
                    Format.number(cable.risk()),
                    Format.number(end.hasFecCorrectedPerS() ? end.getFecCorrectedPerS() : Double.NaN),
                    Format.number(end.hasFecUncorrectedPerS() ? end.getFecUncorrectedPerS() : Double.NaN),
                    Format.number(end.hasCrcErrorsPerS() ? end.getCrcErrorsPerS() : Double.NaN),
                    end.hasIsolationInS()
                            ? Format.estimate(end.getIsolationInS(), seconds -> Format.duration(seconds * 1e9))
                            : "-",
                    kinds(cable.incidents()));
        }
        out.println();
        table.print(out);
        ranking.cables().stream().filter(cable -> cable.repair() != null).forEach(cable -> printRepair(cable, out));
    }

    private static void printRepair(CableRanking.Ranked cable, PrintWriter out) {
        out.println();
        out.println(Text.printable(cable.location().describe()));
        out.println(Text.printable("  " + cable.advice()));
        cable.evidence().forEach(evidence -> out.println(Text.printable("  - " + evidence)));
        cable.optics().stream()
                .map(OpticLevels::light)
                .filter(light -> !light.isEmpty())
                .forEach(light -> out.println(Text.printable("  - " + light)));
    }

    private static String verdict(CableRanking ranking) {
        boolean stale = ranking.freshness().stale();
        Repair first =
                ranking.cables().isEmpty() ? null : ranking.cables().get(0).repair();
        if (first != null) {
            String verb = switch (first.action()) {
                case CLEAN -> "Clean";
                case CHECK_CABLE, CHECK_OPTIC_TYPE, CHECK_COOLING -> "Check";
                case SWAP_OPTIC, REPLACE_CABLE, RESEAT -> "Replace";
            };
            return (stale ? "When the data ended, the worst cable was " : verb + " first: ")
                    + ranking.cables().get(0).location().describe();
        }
        if (stale) {
            return "Cannot tell: there is no fresh data";
        }
        if (ranking.cablesUnjudged() == ranking.cablesSeen()) {
            return "Cannot tell: no link reports its errors";
        }
        return "No cable that can be judged is at risk now";
    }

    private static String kinds(List<Incident> incidents) {
        return incidents.stream()
                .collect(Collectors.groupingBy(
                        incident -> Json.label(incident.getKind()), TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(kind -> kind.getValue() + " " + kind.getKey())
                .collect(Collectors.joining(", "));
    }
}
