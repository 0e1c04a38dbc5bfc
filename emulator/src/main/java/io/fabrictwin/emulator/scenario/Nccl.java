package io.fabrictwin.emulator.scenario;

import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.BadInputException;
import java.util.List;

/**
 * How NCCL runs a job's collectives.
 *
 * @param channels the rings or trees through each NIC, each with connections of its own
 * @param queuePairs of each connection; ECMP hashes each onto a path
 * @param splitData whether every slice is split over the queue pairs; otherwise they take slices in turn
 * @param algorithm of an all-reduce; the other collectives have only one
 * @param gpusPerHost so many consecutive ranks share a host, and reach each other over NVLink
 * @param nvlinkBps what one GPU can send over NVLink
 * @param chunkBytes the most that a rank passes on in one step of a ring
 * @param forwardDelayNs from a slice's arrival at a rank until the rank sends it on
 */
public record Nccl(
        int channels,
        int queuePairs,
        boolean splitData,
        Algorithm algorithm,
        int gpusPerHost,
        long nvlinkBps,
        long chunkBytes,
        long forwardDelayNs) {
    public static final int MAX_CHANNELS = 64;
    public static final int MAX_QUEUE_PAIRS = 128;
    public static final int MAX_GPUS_PER_HOST = 128;
    public static final Nccl DEFAULT = new Nccl(2, 1, false, Algorithm.RING, 1, 3_600_000_000_000L, 2 << 20, 2_000);

    /** How an all-reduce passes its data. */
    public enum Algorithm {
        RING,
        /** Two binary trees, each with half of the data. */
        TREE
    }

    public Nccl {
        if (channels < 1 || channels > MAX_CHANNELS) {
            throw new BadInputException("the channels must be between 1 and " + MAX_CHANNELS);
        }
        if (queuePairs < 1 || queuePairs > MAX_QUEUE_PAIRS) {
            throw new BadInputException("the queue pairs must be between 1 and " + MAX_QUEUE_PAIRS);
        }
        if (gpusPerHost < 1 || gpusPerHost > MAX_GPUS_PER_HOST) {
            throw new BadInputException("the GPUs of a host must be between 1 and " + MAX_GPUS_PER_HOST);
        }
    }

    public Nccl withConnections(int newChannels, int newQueuePairs, boolean newSplitData) {
        return new Nccl(
                newChannels,
                newQueuePairs,
                newSplitData,
                algorithm,
                gpusPerHost,
                nvlinkBps,
                chunkBytes,
                forwardDelayNs);
    }

    public Nccl withAlgorithm(Algorithm newAlgorithm) {
        return new Nccl(
                channels, queuePairs, splitData, newAlgorithm, gpusPerHost, nvlinkBps, chunkBytes, forwardDelayNs);
    }

    public Nccl withGpusPerHost(int gpus) {
        return new Nccl(channels, queuePairs, splitData, algorithm, gpus, nvlinkBps, chunkBytes, forwardDelayNs);
    }

    /** Refuses a job that NCCL could not run so. */
    void requireFit(int ranks, List<Step> steps) {
        if (ranks % gpusPerHost != 0) {
            throw new BadInputException(
                    "the job's " + ranks + " ranks do not fill whole hosts of " + gpusPerHost + " GPUs");
        }
        if (steps.stream().anyMatch(step -> step.sizeSpread() > 0 || step.order() != Step.Order.INTERLEAVED)) {
            throw new BadInputException("NCCL sets its own sizes and order, so nccl takes no size-spread or order");
        }
    }

    static Nccl read(YamlSection yaml) {
        long chunkBytes = Units.bytes(yaml, "chunk-bytes", DEFAULT.chunkBytes);
        if (chunkBytes < 4096) {
            throw yaml.error("chunk-bytes", "must be 4096 or more");
        }
        return new Nccl(
                (int) yaml.integer("channels", DEFAULT.channels, 1, MAX_CHANNELS),
                (int) yaml.integer("queue-pairs", DEFAULT.queuePairs, 1, MAX_QUEUE_PAIRS),
                yaml.flag("split-data", DEFAULT.splitData),
                yaml.choice("algorithm", DEFAULT.algorithm),
                (int) yaml.integer("gpus-per-host", DEFAULT.gpusPerHost, 1, MAX_GPUS_PER_HOST),
                Units.speed(yaml, "nvlink-speed", DEFAULT.nvlinkBps),
                chunkBytes,
                Units.nanos(yaml, "forward-delay", DEFAULT.forwardDelayNs));
    }
}
