package io.fabrictwin.twin.senders;

import static io.fabrictwin.schemas.catalogue.Kind.BIN;
import static io.fabrictwin.schemas.catalogue.Kind.VOQ;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.results.Tier;
import io.fabrictwin.twin.rates.DeviceView;
import io.fabrictwin.twin.rates.EntityTable;
import java.util.function.BiPredicate;

/**
 * What a leaf reports of its queues.
 *
 * @param narrowWith the reading that would do most to narrow its band
 * @param seesVoqs whether it lists every VOQ that is in use
 * @param hasVoqPeaks whether it gives watermarks of any VOQ, if only of those that passed a threshold
 */
public record Signals(Tier tier, String narrowWith, boolean seesVoqs, boolean hasVoqPeaks) {
    /** {@code hasIngressPeaks} and {@code timesPauses} say what the ports' own table cannot. */
    static Signals of(DeviceView view, boolean hasIngressPeaks, boolean timesPauses) {
        BiPredicate<Kind, Metric> reports = (kind, metric) -> switch (kind) {
            case VOQ -> view.voqs().has(metric);
            case BIN -> view.bins().has(metric);
            default ->
                metric == Metric.INGRESS_PEAK_BYTES
                        ? hasIngressPeaks
                        : view.ports().has(metric) || (metric == Metric.PFC_OUT_NS && timesPauses);
        };
        EntityTable voqs = view.voqs();
        return new Signals(
                Tier.of(reports),
                Tier.narrowWith(reports),
                voqs.has(Metric.OUT_BYTES) || voqs.has(Metric.DEPTH_BYTES) || voqs.has(Metric.SAMPLED_PEAK_BYTES),
                voqs.has(Metric.PEAK_BYTES));
    }
}
