package io.fabrictwin.operations.jobs;

import io.fabrictwin.operations.output.Format;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whether the network slowed a job. A yes needs a fault that fits the harm; a no needs another cause, or nearly all of its data. */
public record JobVerdict(Answer answer, Cause cause, String reason) {
    static final double ENOUGH_COVERAGE = 0.95;

    /** From the weakest claim against the network to the strongest. */
    public enum Answer {
        NO,
        CANNOT_TELL,
        YES
    }

    /**
     * How much of an allocation was seen.
     *
     * @param share of its ports' time
     * @param leastShare of the time of its least seen port
     * @param linksSeen whether the fabric's links were reported at all
     */
    record Coverage(double share, double leastShare, List<String> unmappedHosts, boolean linksSeen) {
        Optional<String> gap() {
            if (!unmappedHosts.isEmpty()) {
                return Optional.of("no port is known for " + Format.count(unmappedHosts.size(), "host")
                        + " of it, such as " + unmappedHosts.get(0));
            }
            if (share > 0 && !linksSeen) {
                return Optional.of("its ports were seen, but no fabric link was reported");
            }
            return leastShare >= ENOUGH_COVERAGE
                    ? Optional.empty()
                    : Optional.of("counters cover " + Format.percent(share) + " of its ports' time, and "
                            + Format.percent(leastShare) + " on the least seen; a no needs "
                            + Format.percent(ENOUGH_COVERAGE) + " on each");
        }
    }

    /**
     * Takes the findings, the heaviest first.
     *
     * @param blindSpot why the network cannot be cleared though it was seen, if there is a reason
     * @param acquittal the reason where nothing slowed it
     */
    static JobVerdict of(
            List<Finding> findings,
            @Nullable Slowdown slowdown,
            Coverage coverage,
            Supplier<Optional<String>> blindSpot,
            String acquittal) {
        String harm = slowdown == null ? "" : slowdown.describe() + "; ";
        Finding first = findings.stream()
                .findFirst()
                .filter(finding -> finding.weight() >= Finding.CONVINCING)
                .orElse(null);
        if (first != null && first.cause() == Cause.NETWORK) {
            return new JobVerdict(Answer.YES, Cause.NETWORK, harm + first.evidence());
        }
        if (first != null) {
            // Without a measured slowdown that it explains, it does not rule out a second cause.
            Optional<String> gap = slowdown == null ? coverage.gap() : Optional.empty();
            return new JobVerdict(
                    gap.isPresent() ? Answer.CANNOT_TELL : Answer.NO,
                    first.cause(),
                    harm
                            + (first.cause() == Cause.HOST ? "look at the host " + first.suspect() + ": " : "")
                            + first.evidence()
                            + gap.map(text -> "; but " + text).orElse(""));
        }
        Optional<String> doubt = coverage.gap()
                .or(() -> findings.stream()
                        .filter(finding -> finding.cause() == Cause.NETWORK && finding.weight() >= Finding.DOUBTFUL / 2)
                        .findFirst()
                        .map(finding -> "its traffic may have been touched by " + finding.evidence()))
                .or(blindSpot);
        if (doubt.isPresent()) {
            return new JobVerdict(Answer.CANNOT_TELL, Cause.UNKNOWN, harm + doubt.get());
        }
        return slowdown == null
                ? new JobVerdict(Answer.NO, Cause.NONE, acquittal)
                : new JobVerdict(
                        Answer.NO,
                        Cause.UNKNOWN,
                        harm
                                + "the fabric did not hold its traffic back, and nothing that was collected tells a slow host from the job's own work");
    }
}
