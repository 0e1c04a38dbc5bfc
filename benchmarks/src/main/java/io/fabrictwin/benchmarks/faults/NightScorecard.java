package io.fabrictwin.benchmarks.faults;

import io.fabrictwin.benchmarks.faults.NightVerdict.Measure;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Prints what an operator lives with over random nights, and every night on which the twin misled. */
@Command(name = "nights", description = "Score pages, health and harm on random nights, through SONiC, EOS and SNMP.")
public final class NightScorecard implements Callable<Integer> {
    private static final double TARGET = 0.98;

    @Spec
    CommandSpec spec;

    @Option(names = "--nights", description = "Nights on each source. Default: ${DEFAULT-VALUE}.")
    int nights = 500;

    @Option(names = "--seed", description = "The first night's seed. Default: ${DEFAULT-VALUE}.")
    long firstSeed = 1;

    @Option(names = "--source", split = ",", description = "Only these: ${COMPLETION-CANDIDATES}.")
    List<Night.Source> sources = List.of(Night.Source.values());

    @Option(names = "--healthy-hours", description = "The length of the healthy run. Default: ${DEFAULT-VALUE}.")
    int healthyHours = 24;

    @Option(names = "--stories", description = "Tell in full each night with a mistake.")
    boolean stories;

    /** Exits with 1 where a target is missed. */
    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        Table table = new Table(
                "SOURCE",
                "NOT HEALTHY",
                "ONE PAGE",
                "SLOWED RIGHT",
                "TRUE PAGES",
                "TIME TO ISOLATION",
                "IN BAND",
                "HEALTHY DAY");
        boolean met = true;
        for (Night.Source source : sources) {
            Map<Measure, int[]> totals = new EnumMap<>(Measure.class);
            List<Double> errors = new ArrayList<>();
            int inBand = 0;
            for (long seed = firstSeed; seed < firstSeed + nights; seed++) {
                NightVerdict verdict = new NightVerdict(RandomNight.of(source, seed));
                verdict.cases.forEach((measure, cases) -> {
                    int[] total = totals.computeIfAbsent(measure, absent -> new int[2]);
                    total[0] += cases
                            - verdict.mistakes.getOrDefault(measure, List.of()).size();
                    total[1] += cases;
                });
                errors.addAll(verdict.countdownErrors);
                inBand += verdict.countdownsInBand;
                tell(source + " " + seed, verdict, out);
            }
            List<Object> row = new ArrayList<>(List.of(source));
            for (Measure measure : Measure.values()) {
                int[] total = totals.getOrDefault(measure, new int[2]);
                row.add(total[0] + " of " + total[1]);
                met &= measure == Measure.PAGES || total[0] >= (measure == Measure.HEALTH ? 1 : TARGET) * total[1];
            }
            Collections.sort(errors);
            row.add(errors.isEmpty() ? "-" : Format.percent(errors.get(errors.size() / 2)) + " off");
            row.add(errors.isEmpty() ? "-" : inBand + " of " + errors.size());
            NightVerdict day = new NightVerdict(RandomNight.healthy(
                    source, firstSeed, Duration.ofHours(healthyHours).toNanos()));
            tell(source + ", healthy", day, out);
            row.add(Format.count(day.seen.pages.size(), "page") + "; "
                    + day.seen.statuses.stream()
                            .filter(status -> status.window().getHealth() == FabricWindow.Health.HEALTHY)
                            .count()
                    + " of " + day.seen.statuses.size() + " windows healthy");
            met &= day.seen.pages.isEmpty();
            table.row(row.toArray());
        }
        out.println();
        table.print(out);
        out.println(met ? "\nEvery target is met." : "\nA target is missed.");
        out.flush();
        return met ? 0 : 1;
    }

    private void tell(String name, NightVerdict verdict, PrintWriter out) {
        if (!verdict.allMistakes().isEmpty()) {
            out.println(name + ": " + String.join("; ", verdict.allMistakes()));
            verdict.story().stream().filter(line -> stories).forEach(line -> out.println("    " + line));
            out.flush();
        }
    }
}
