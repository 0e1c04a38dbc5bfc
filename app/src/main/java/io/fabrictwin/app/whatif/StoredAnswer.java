package io.fabrictwin.app.whatif;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredScenario;
import io.fabrictwin.analytics.store.read.StoredScenario.Comparison;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.twin.whatif.Answer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An answer as the store keeps it for Grafana. */
public final class StoredAnswer {
    private StoredAnswer() {}

    /** {@code more} says what is asked beyond the answer's changes. */
    public static StoredScenario named(String name, Answer answer, List<String> more) {
        List<Comparison> leaves =
                answer.worstLeaves().stream().map(leaf -> ofLeaf(leaf, answer)).toList();
        Comparison worst = leaves.isEmpty() ? null : leaves.get(0);
        double leastBefore = answer.worstLeaves().stream()
                .mapToDouble(Answer.Leaf::baselineHeadroom)
                .min()
                .orElse(Double.NaN);
        return new StoredScenario(
                name,
                new TimeRange(
                        ChronoUnit.NANOS.between(Instant.EPOCH, answer.data().from()),
                        ChronoUnit.NANOS.between(Instant.EPOCH, answer.data().to())),
                ChangeWords.of(answer.changes(), more),
                Json.label(answer.verdict()),
                answer.reason(),
                new Comparison(
                        "",
                        answer.slowdown(),
                        answer.baseline().latency().p99Ns(),
                        answer.latency().p99Ns(),
                        figure(leastBefore, Basis.INFERRED),
                        worst == null ? null : worst.headroom(),
                        Double.NaN,
                        Double.NaN),
                leaves);
    }

    /** A leaf's slowdown is that of the worst-hit job on it. Latency is predicted for the whole fabric alone. */
    private static Comparison ofLeaf(Answer.Leaf leaf, Answer answer) {
        return new Comparison(
                leaf.leaf(),
                answer.jobs().stream()
                        .filter(job -> job.leaves().contains(leaf.leaf()))
                        .map(Answer.Job::slowdown)
                        .findFirst()
                        .orElse(null),
                null,
                null,
                figure(leaf.baselineHeadroom(), Basis.INFERRED),
                figure(leaf.headroom(), Basis.PREDICTED),
                leaf.baselineCapacityBps(),
                leaf.capacityBps());
    }

    private static @Nullable Estimate figure(double value, Basis basis) {
        return Double.isFinite(value) ? Estimates.of(value, value, value, basis) : null;
    }
}
