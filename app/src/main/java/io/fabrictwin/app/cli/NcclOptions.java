package io.fabrictwin.app.cli;

import io.fabrictwin.emulator.scenario.Nccl;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that make {@code simulate} run collectives as NCCL does. */
final class NcclOptions {
    @Option(names = "--nccl", description = "Pipeline collectives as NCCL does. Implied by the next five.")
    boolean wanted;

    @Option(
            names = "--gpus-per-host",
            paramLabel = "N",
            description = "Ranks that share NVLink. Default: 1, or 8 with --aicb.")
    @Nullable
    Integer gpusPerHost;

    @Option(names = "--channels", paramLabel = "N", description = "Rings or trees through each NIC. Default: 2.")
    @Nullable
    Integer channels;

    @Option(names = "--queue-pairs", paramLabel = "N", description = "For each connection. Default: 1.")
    @Nullable
    Integer queuePairs;

    @Option(names = "--split-data", description = "Split each slice over the queue pairs, which otherwise take turns.")
    boolean splitData;

    @Option(names = "--algorithm", paramLabel = "A", description = "Of an all-reduce: ring (the default) or tree.")
    Nccl.@Nullable Algorithm algorithm;

    /** A job's own settings with the flags' changes; null where neither asks for NCCL. */
    @Nullable
    Nccl change(@Nullable Nccl own) {
        boolean flagged = wanted
                || splitData
                || Stream.of(gpusPerHost, channels, queuePairs, algorithm).anyMatch(Objects::nonNull);
        return own == null && !flagged ? null : over(Objects.requireNonNullElse(own, Nccl.DEFAULT));
    }

    Nccl over(Nccl base) {
        return base.withGpusPerHost(Objects.requireNonNullElse(gpusPerHost, base.gpusPerHost()))
                .withAlgorithm(Objects.requireNonNullElse(algorithm, base.algorithm()))
                .withConnections(
                        Objects.requireNonNullElse(channels, base.channels()),
                        Objects.requireNonNullElse(queuePairs, base.queuePairs()),
                        splitData || base.splitData());
    }
}
