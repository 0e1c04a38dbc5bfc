package io.fabrictwin.operations.report;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.report.RunTrends;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * For how many seconds of a range the fabric had each health. Time with no data is unknown, never healthy.
 *
 * @param linksUpShare of all links over the time with data; NaN where none is known
 */
public record Availability(
        double healthyS, double suspectS, double degradedS, double impairedS, double unknownS, double linksUpShare) {
    static Availability of(List<RunTrends.Step> steps, TimeRange range) {
        double healthy = sum(steps, RunTrends.Step::healthyS);
        double suspect = sum(steps, RunTrends.Step::suspectS);
        double degraded = sum(steps, RunTrends.Step::degradedS);
        double impaired = sum(steps, RunTrends.Step::impairedS);
        List<RunTrends.Step> withLinks = steps.stream()
                .filter(step -> Double.isFinite(step.linksUpShare()))
                .toList();
        return new Availability(
                healthy,
                suspect,
                degraded,
                impaired,
                Math.max(0, (range.toNs() - range.fromNs()) / 1e9 - healthy - suspect - degraded - impaired),
                sum(withLinks, step -> step.seenS() * step.linksUpShare()) / sum(withLinks, RunTrends.Step::seenS));
    }

    double totalS() {
        return healthyS + suspectS + degradedS + impairedS + unknownS;
    }

    private static double sum(List<RunTrends.Step> steps, ToDoubleFunction<RunTrends.Step> figure) {
        return steps.stream().mapToDouble(figure).sum();
    }
}
