package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.wire.results.Estimate;
import java.util.List;

/**
 * Elements grouped so that each group can be drained at once, while all the others work.
 *
 * @param verdict {@code safe} where every element is in a wave, and else that of the worst one that is not
 * @param blocked the boxes that are not safe to drain even alone
 */
public record UpgradePlan(Verdict verdict, List<Wave> waves, List<Answer.Failure> blocked, List<String> doubts) {

    /** {@code headroom} is what the worst leaf has left meanwhile. */
    public record Wave(List<String> elements, Estimate slowdown, double headroom) {}
}
