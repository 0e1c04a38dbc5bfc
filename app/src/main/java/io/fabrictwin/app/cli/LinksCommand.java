package io.fabrictwin.app.cli;

import io.fabrictwin.analytics.store.StoredRun;
import io.fabrictwin.app.output.Format;
import io.fabrictwin.app.output.Json;
import io.fabrictwin.app.output.Table;
import io.fabrictwin.app.status.CableRanking;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "links",
        description = "Rank the cables to replace, by their risk now and their incidents in the range.")
final class LinksCommand implements Callable<Integer> {
    @Option(names = "--limit", paramLabel = "N", description = "How many cables to list. Default: ${DEFAULT-VALUE}.")
    int limit = 20;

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
        try (OpenStore open = run.store.read()) {
            StoredRun stored = run.select(open);
            CableRanking all = CableRanking.of(stored, range.of(stored), range.momentNs());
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
            LinkWindow end = cable.ends().get(0);
            table.row(
                    cable.suspect(),
                    Objects.toString(cable.peer(), "unknown"),
                    Json.label(end.getState()),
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
    }

    private static String verdict(CableRanking ranking) {
        boolean stale = ranking.freshness().stale();
        if (!ranking.cables().isEmpty() && ranking.cables().get(0).risk() > 0) {
            CableRanking.Ranked worst = ranking.cables().get(0);
            return (stale ? "When the data ended, the worst cable was " : "Replace first: ") + worst.suspect() + " to "
                    + Objects.toString(worst.peer(), "an unknown peer");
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
