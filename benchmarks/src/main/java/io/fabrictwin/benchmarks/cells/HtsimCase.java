package io.fabrictwin.benchmarks.cells;

import io.fabrictwin.emulator.scenario.Workload;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Table;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A case that ultraethernet/uet-htsim ran at commit 40ccb05, and what it measured. docs/validation/designs.md gives its
 * settings.
 *
 * @param htsimUs when its last flow ended, as the mean over the seeds
 */
record HtsimCase(
        Design design, Fabric fabric, Workload workload, int ranks, long sizeBytes, int seeds, double htsimUs) {
    static final List<HtsimCase> ALL = List.of(
            new HtsimCase(
                    Design.UEC_SENDER, new Fabric(8, 8, 8, 400, false), Workload.PERMUTATION, 64, 8_000_000, 3, 185.9),
            new HtsimCase(
                    Design.UEC_SENDER, new Fabric(8, 8, 8, 400, false), Workload.INCAST, 33, 2_000_000, 3, 1321.7),
            new HtsimCase(
                    Design.UEC_SENDER, new Fabric(4, 8, 8, 400, false), Workload.ALL_TO_ALL, 32, 16_000_000, 3, 325.0),
            new HtsimCase(
                    Design.UEC_SENDER, new Fabric(8, 8, 2, 100, false), Workload.PERMUTATION, 64, 4_000_000, 3, 1426.9),
            new HtsimCase(
                    Design.UEC_SENDER, new Fabric(8, 8, 8, 400, true), Workload.PERMUTATION, 64, 8_000_000, 3, 217.6),
            new HtsimCase(
                    Design.UEC_SENDER, new Fabric(4, 4, 4, 100, false), Workload.ALL_REDUCE, 16, 16_000_000, 3, 2899.3),
            new HtsimCase(
                    Design.UEC_RECEIVER,
                    new Fabric(8, 8, 8, 400, false),
                    Workload.PERMUTATION,
                    64,
                    8_000_000,
                    3,
                    184.7),
            new HtsimCase(
                    Design.UEC_RECEIVER, new Fabric(8, 8, 8, 400, false), Workload.INCAST, 33, 2_000_000, 3, 1316.2),
            new HtsimCase(
                    Design.UEC_RECEIVER,
                    new Fabric(4, 8, 8, 400, false),
                    Workload.ALL_TO_ALL,
                    32,
                    16_000_000,
                    3,
                    351.5),
            new HtsimCase(
                    Design.UEC_BOTH, new Fabric(8, 8, 8, 400, false), Workload.PERMUTATION, 64, 8_000_000, 3, 186.1),
            new HtsimCase(Design.UEC_BOTH, new Fabric(16, 8, 8, 100, false), Workload.INCAST, 128, 500_000, 3, 5269.4),
            new HtsimCase(
                    Design.UEC_BOTH, new Fabric(4, 8, 8, 400, false), Workload.ALL_TO_ALL, 32, 16_000_000, 3, 353.4),
            new HtsimCase(
                    Design.UEC_BOTH, new Fabric(8, 8, 4, 400, false), Workload.PERMUTATION, 64, 8_000_000, 3, 369.4),
            new HtsimCase(
                    Design.UEC_NO_TRIMMING, new Fabric(8, 8, 8, 100, false), Workload.INCAST, 33, 2_000_000, 3, 5309.8),
            new HtsimCase(
                    Design.ECMP_PFC, new Fabric(16, 8, 8, 400, false), Workload.PERMUTATION, 128, 1_000_000, 20, 86.4),
            new HtsimCase(Design.ECMP_PFC, new Fabric(16, 8, 8, 400, false), Workload.INCAST, 33, 2_000_000, 1, 1308.0),
            new HtsimCase(
                    Design.ECMP_PFC, new Fabric(8, 4, 4, 400, false), Workload.ALL_TO_ALL, 32, 16_000_000, 3, 445.2),
            new HtsimCase(
                    Design.ECMP_PFC, new Fabric(8, 4, 4, 100, false), Workload.PERMUTATION, 32, 1_000_000, 40, 253.8),
            new HtsimCase(
                    Design.ADAPTIVE, new Fabric(16, 8, 8, 400, false), Workload.PERMUTATION, 128, 4_000_000, 1, 91.9),
            new HtsimCase(
                    Design.ADAPTIVE, new Fabric(8, 4, 4, 400, false), Workload.ALL_TO_ALL, 32, 16_000_000, 1, 331.5));

    /** The scenario's keys for each of htsim's set-ups. */
    enum Design {
        UEC_SENDER("uec\nethernet: {uec-control: sender}"),
        UEC_RECEIVER("uec\nethernet: {uec-control: receiver}"),
        UEC_BOTH("uec"),
        /** Without trimming, htsim's queues hold five round trips. */
        UEC_NO_TRIMMING("uec\nethernet: {uec-control: sender, trimming: off, queue-bytes: 605kB}"),
        ECMP_PFC("ecmp\nethernet: {ecn: off}"),
        ADAPTIVE("adaptive");

        private final String yaml;

        Design(String yaml) {
            this.yaml = yaml;
        }
    }

    /**
     * Leaves and spines, with one link for each pair. Every link, a host's too, takes 1 us.
     *
     * @param slowSpine whether the first spine's links run at a quarter of the speed
     */
    record Fabric(int leaves, int portsPerLeaf, int spines, int gbps, boolean slowSpine) {
        String yaml() {
            String slowed = slowSpine
                    ? eachLeaf("remove-cables", "ncp-N|fab-0")
                            + eachLeaf("add-cables", "{from: ncp-N|fab-0, to: ncf-0|fab-N, speed: " + gbps / 4 + "G}")
                    : "";
            return """
                    fabric: {leaves: %d, ports-per-leaf: %d, elements: %d, links-per-pair: 1, port-speed: %dG, link-speed: %dG%s}
                    hardware: {leaf-delay: 1us, hop-delay: 1us, pause-threshold-bytes: 256KiB}
                    """.formatted(leaves, portsPerLeaf, spines, gbps, gbps, slowed);
        }

        private String eachLeaf(String key, String item) {
            return IntStream.range(0, leaves)
                    .mapToObj(leaf -> item.replace("N", Integer.toString(leaf)))
                    .collect(Collectors.joining(", ", ", " + key + ": [", "]"));
        }
    }

    static Table table(String only) {
        Table table = new Table("DESIGN", "LEAVES x PORTS, SPINES", "WORKLOAD", "SEEDS", "HTSIM", "OURS", "DIFFERENCE");
        for (HtsimCase one : ALL) {
            String label = one.design.name().toLowerCase(Locale.ROOT).replace('_', ' ');
            if (label.contains(only)) {
                Fabric fabric = one.fabric;
                double ns = one.simulatedNs();
                table.row(
                        label,
                        fabric.leaves + " x " + fabric.portsPerLeaf + ", " + fabric.spines + ", " + fabric.gbps + "G"
                                + (fabric.slowSpine ? ", one slow" : ""),
                        one.workload.label() + ", " + one.ranks + " ranks, " + Format.bytes((double) one.sizeBytes),
                        one.seeds,
                        Format.duration(1e3 * one.htsimUs),
                        Format.duration(ns),
                        SeededRuns.difference(ns, 1e3 * one.htsimUs));
            }
        }
        return table;
    }

    double simulatedNs() {
        String job = "jobs: [{workload: %s, ranks: %d, size: %d, iterations: 1}]%n"
                .formatted(workload.label(), ranks, sizeBytes);
        return SeededRuns.means(
                List.of(fabric.yaml() + job + "transport: " + design.yaml),
                seeds,
                timed -> timed.longestJob().ns())[0];
    }
}
