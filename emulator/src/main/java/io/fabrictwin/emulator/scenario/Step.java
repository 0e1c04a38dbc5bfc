package io.fabrictwin.emulator.scenario;

import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.BadInputException;
import org.jspecify.annotations.Nullable;

/**
 * A compute gap, and the collective that follows it.
 *
 * @param hotExperts how many of the first ranks draw more of an all-to-all
 * @param hotFactor how many times the others' share each of them draws
 * @param sizeSpread the sigma of a lognormal factor, of mean 1, on each sender's bytes; drawn anew each time
 * @param matrix an all-to-all's own flows, in place of even ones; the size is then what its busiest port passes
 */
public record Step(
        Workload workload,
        long sizeBytes,
        long computeNs,
        int hotExperts,
        double hotFactor,
        double sizeSpread,
        Order order,
        @Nullable TrafficMatrix matrix) {

    static final long MAX_BYTES = 1L << 40;

    /** How a rank with several destinations takes them. */
    public enum Order {
        /** A packet to each in turn. */
        INTERLEAVED,
        /** One after another, starting from the next rank. */
        ROTATING,
        /** One after another, every rank starting from the first: a moving incast. */
        ASCENDING
    }

    public Step {
        if (sizeBytes < 1 || sizeBytes > MAX_BYTES) {
            throw new BadInputException("the size must be between 1 byte and 1TiB");
        }
    }

    public Step(
            Workload workload,
            long sizeBytes,
            long computeNs,
            int hotExperts,
            double hotFactor,
            double sizeSpread,
            Order order) {
        this(workload, sizeBytes, computeNs, hotExperts, hotFactor, sizeSpread, order, null);
    }

    public static Step of(TrafficMatrix matrix, long sizeBytes, long computeNs, Order order) {
        return new Step(Workload.ALL_TO_ALL, sizeBytes, computeNs, 0, 1, 0, order, matrix);
    }

    public static Step of(Workload workload, long sizeBytes, long computeNs) {
        return new Step(workload, sizeBytes, computeNs, 0, 1, 0, Order.INTERLEAVED);
    }

    static Step read(YamlSection yaml) {
        Workload workload = yaml.value("workload", text -> YamlSection.constant(Workload.class, text));
        yaml.text("size");
        boolean allToAll = workload == Workload.ALL_TO_ALL;
        return new Step(
                workload,
                Units.bytes(yaml, "size", 1),
                Units.nanos(yaml, "compute", 0),
                allToAll ? (int) yaml.integer("hot-experts", 0, 0, 100_000) : 0,
                allToAll ? yaml.number("hot-factor", 4, 1, 1000) : 1,
                yaml.number("size-spread", 0, 0, 3),
                allToAll ? yaml.choice("order", Order.INTERLEAVED) : Order.INTERLEAVED);
    }
}
