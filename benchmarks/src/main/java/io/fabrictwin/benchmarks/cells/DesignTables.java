package io.fabrictwin.benchmarks.cells;

import io.fabrictwin.emulator.cells.Batch;
import io.fabrictwin.emulator.cells.Detail;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.emulator.truth.Prediction;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.fabric.Transport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The workloads on which the designs are compared. */
final class DesignTables {
    /** Parts of ddc-1280, with its speeds and its speed-up, on which several seeds are affordable. */
    private static final String FIFTH = "fabric: {preset: ddc-1280, leaves: 16, ports-per-leaf: 16, elements: 5}\n";

    private static final String TENTH = "fabric: {preset: ddc-1280, leaves: 8, ports-per-leaf: 16, elements: 5}\n";

    private static final String ALL_REDUCE = "workload: all-reduce, size: 64MB";
    private static final String REDUCE_SCATTER = "workload: reduce-scatter, size: 64MB";
    private static final String TREE = "algorithm: tree";
    private static final String NO_ECN = "ecn: off, ";
    /** ECMP's times depend on how its flows happen to hash. The other designs' hardly vary. */
    private static final int ECMP_SEEDS = 3;

    private static final int LOSSY_SEEDS = 4;
    private static final List<Integer> QUEUE_PAIRS = List.of(1, 4, 16);

    private record Row(String label, String yaml) {}

    private DesignTables() {}

    static Table workloads(String only) {
        String aggregation = "aggregation: on\n";
        String oneDown = "faults: [{kind: device-down, part: ncf-0}]\n";
        List<Row> rows = List.of(
                new Row("ring all-reduce, 64 MB", fourJobs(ALL_REDUCE, "random", "")),
                new Row("ring all-reduce, rail placement", fourJobs(ALL_REDUCE, "rail", "")),
                new Row("ring all-reduce, spread placement", fourJobs(ALL_REDUCE, "spread", "")),
                new Row("ring all-reduce, spread, 1 of 5 elements down", oneDown + fourJobs(ALL_REDUCE, "spread", "")),
                new Row("tree all-reduce, 64 MB", fourJobs(ALL_REDUCE, "random", TREE)),
                new Row("aggregated all-reduce, 64 MB", aggregation + fourJobs(ALL_REDUCE, "random", "")),
                new Row("ring reduce-scatter, 64 MB", fourJobs(REDUCE_SCATTER, "random", "")),
                new Row("aggregated reduce-scatter, 64 MB", aggregation + fourJobs(REDUCE_SCATTER, "random", "")),
                new Row("all-to-all, 8 MB", fourJobs("workload: all-to-all, size: 8MB", "random", "")),
                new Row(
                        "all-to-all, 8 MB, 4 hot experts",
                        fourJobs("workload: all-to-all, size: 8MB, hot-experts: 4", "random", "")),
                new Row("incast, 1 MB from each rank", fourJobs("workload: incast, size: 1MB", "random", "")));
        Table table = new Table(Stream.concat(
                        Stream.of("WORKLOAD"), Arrays.stream(Transport.values()).map(Transport::name))
                .toArray(String[]::new));
        for (Row row : chosen(rows, only)) {
            double[] ns = meanJobNs(onEveryTransport(row.yaml()));
            table.row(Stream.concat(Stream.of(row.label()), Arrays.stream(ns).mapToObj(Format::duration))
                    .toArray());
        }
        return table;
    }

    /** ECMP's time over the scheduled fabric's, less 1. */
    static Table queuePairs(String only) {
        record Setting(String label, String step, String placement, String nccl, String ethernet) {}
        List<Setting> settings = new ArrayList<>();
        for (String placement : List.of("rail", "random", "spread")) {
            settings.add(new Setting("reduce-scatter, " + placement + ", DCQCN", REDUCE_SCATTER, placement, "", ""));
        }
        settings.add(new Setting("reduce-scatter, random, PFC alone", REDUCE_SCATTER, "random", "", NO_ECN));
        settings.add(new Setting("ring all-reduce, random, DCQCN", ALL_REDUCE, "random", "", ""));
        settings.add(new Setting("tree all-reduce, random, DCQCN", ALL_REDUCE, "random", TREE + ", ", ""));
        Table table = new Table(Stream.concat(
                        Stream.of("COLLECTIVE", "SCHEDULED"),
                        QUEUE_PAIRS.stream().map(pairs -> pairs + " QP"))
                .toArray(String[]::new));
        for (Setting setting :
                settings.stream().filter(one -> one.label().contains(only)).toList()) {
            Stream<String> hashed = QUEUE_PAIRS.stream()
                    .map(pairs -> "transport: ecmp\nethernet: {" + setting.ethernet() + "}\n"
                            + fourJobs(
                                    setting.step(),
                                    setting.placement(),
                                    setting.nccl() + "split-data: on, queue-pairs: " + pairs));
            List<String> scenarios = Stream.concat(
                            Stream.of(fourJobs(setting.step(), setting.placement(), setting.nccl())), hashed)
                    .toList();
            double[] ns = meanJobNs(scenarios);
            table.row(againstTheFirst(setting.label(), ns));
        }
        return table;
    }

    /** The first job's time without PFC, against its time with it. */
    static Table lossy(String only) {
        String ring = "jobs: [{workload: all-reduce, size: 8MB, iterations: 1, nccl: on}]\n";
        String bystander = "jobs: [{workload: all-to-all, size: 8MB, ranks: 96, iterations: 1}, {%s, iterations: 1}]\n";
        String beside = bystander.formatted("workload: incast, size: 2MB");
        String incast = "jobs: [{workload: incast, size: %s, ranks: 17, iterations: 1}]\n";
        List<Row> rows = List.of(
                new Row("even all-to-all", "jobs: [{workload: all-to-all, size: 8MB, iterations: 1}]\n"),
                new Row("ring all-reduce", ring),
                new Row("long incast, 16 x 8 MB", incast.formatted("8MB")),
                new Row("short incast, 16 x 200 kB", incast.formatted("200kB")),
                new Row(
                        "all-to-all with 4 hot experts",
                        "jobs: [{workload: all-to-all, size: 8MB, hot-experts: 4, iterations: 1}]\n"),
                new Row("all-to-all beside another job's incast", beside),
                new Row(
                        "all-to-all beside another job's slow host",
                        bystander.formatted("workload: all-to-all, size: 8MB")
                                + "faults: [{kind: slow-receiver, part: ncp-0|eth-15, rate: 0.1}]\n"),
                new Row("no ECN: ring all-reduce", ring),
                new Row("no ECN: long incast", incast.formatted("8MB")));
        Table table = new Table("WORKLOAD", "WITH PFC", "LOSSY, SELECTIVE", "LOSSY, GO-BACK-N");
        for (Row row : chosen(rows, only)) {
            String ecn = row.label().startsWith("no ECN") ? NO_ECN : "";
            List<String> scenarios = Stream.of(
                            "ecmp\nethernet: {%s}",
                            "ecmp-lossy\nethernet: {%s}", "ecmp-lossy\nethernet: {%s recovery: go-back-n}")
                    .map(design -> TENTH + row.yaml() + "transport: " + design.formatted(ecn))
                    .toList();
            double[] ns = SeededRuns.means(
                    scenarios,
                    LOSSY_SEEDS,
                    timed -> timed.jobs().get(0).completion().ns());
            table.row(againstTheFirst(row.label(), ns));
        }
        return table;
    }

    /** The error of a time extrapolated in a fifth of the CPU time; a star where the whole run is outside its range. */
    static Table extrapolation(String only) {
        String one = "seed: 2\njobs: [{iterations: 1, %s}]\n";
        List<Row> rows = List.of(
                new Row(
                        "ring all-reduce, 4 queue pairs",
                        one.formatted("workload: all-reduce, size: 240MB, nccl: {gpus-per-host: 4, queue-pairs: 4}")),
                new Row("permutation", one.formatted("workload: permutation, size: 120MB")),
                new Row(
                        "aggregated all-reduce",
                        "aggregation: on\n" + one.formatted("workload: all-reduce, size: 70MB")),
                new Row(
                        "all-to-all, 1 element down",
                        "faults: [{kind: device-down, part: ncf-3}]\n"
                                + one.formatted("workload: all-to-all, size: 120MB, nccl: on")));
        Table table = new Table(Stream.concat(
                        Stream.of("WORKLOAD"), Arrays.stream(Transport.values()).map(Transport::name))
                .toArray(String[]::new));
        for (Row row : chosen(rows, only)) {
            Batch batch = Batch.of(
                    onEveryTransport(row.yaml()).stream()
                            .map(yaml -> ScenarioFile.parse("scenario", yaml))
                            .toList(),
                    Detail.CREDIT);
            List<Prediction> whole = batch.run(done -> {});
            List<Prediction> shortened =
                    batch.within(batch.expectedCpuTime().dividedBy(5)).run(done -> {});
            Stream<String> errors = IntStream.range(0, whole.size()).mapToObj(design -> {
                double trueNs =
                        ((Prediction.Timed) whole.get(design)).longestJob().ns();
                Prediction.Time time = ((Prediction.Timed) shortened.get(design)).longestJob();
                return SeededRuns.difference(time.ns(), trueNs)
                        + (trueNs < time.lowNs() || trueNs > time.highNs() ? "*" : "");
            });
            table.row(Stream.concat(Stream.of(row.label()), errors).toArray());
        }
        return table;
    }

    /** Four jobs of eight 8-GPU hosts fill a fifth of ddc-1280. */
    private static String fourJobs(String step, String placement, String nccl) {
        String job = "  - {" + step + ", ranks: 64, iterations: 1, placement: " + placement
                + ", nccl: {gpus-per-host: 8, " + nccl + "}}\n";
        return FIFTH + "jobs:\n" + job.repeat(4);
    }

    private static List<String> onEveryTransport(String yaml) {
        return Arrays.stream(Transport.values())
                .map(transport -> yaml + "transport: " + transport.label())
                .toList();
    }

    private static List<Row> chosen(List<Row> rows, String only) {
        return rows.stream().filter(row -> row.label().contains(only)).toList();
    }

    private static Object[] againstTheFirst(String label, double[] ns) {
        return Stream.concat(
                        Stream.of(label, Format.duration(ns[0])),
                        Arrays.stream(ns).skip(1).mapToObj(other -> SeededRuns.difference(other, ns[0])))
                .toArray();
    }

    private static double[] meanJobNs(List<String> scenarios) {
        return scenarios.stream()
                .mapToDouble(yaml -> SeededRuns.means(
                        List.of(yaml), yaml.contains("transport: ecmp") ? ECMP_SEEDS : 1, DesignTables::meanJobNs)[0])
                .toArray();
    }

    private static double meanJobNs(Prediction.Timed timed) {
        return timed.jobs().stream()
                .mapToDouble(job -> job.completion().ns())
                .average()
                .orElseThrow();
    }
}
