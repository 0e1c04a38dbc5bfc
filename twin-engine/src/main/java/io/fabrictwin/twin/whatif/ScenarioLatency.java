package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.results.LatencyMix;
import io.fabrictwin.schemas.wire.results.LatencyHistogram;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.twin.bursts.WaitBand;
import io.fabrictwin.twin.bursts.WaitCurve;
import io.fabrictwin.twin.latency.EstimateBound;
import io.fabrictwin.twin.latency.LatencyTally;
import io.fabrictwin.twin.latency.PathDelay;
import io.fabrictwin.twin.latency.Route;
import io.fabrictwin.twin.latency.WaitLimit;
import io.fabrictwin.twin.load.Job;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The latency of the recorded packets on a changed fabric. Traffic that the change does not touch keeps its own. */
final class ScenarioLatency {
    /** Demands on capacity that differ by less than this are the same. */
    private static final double SAME = 0.003;

    private final FabricSettings settings;
    private final double linkBps;
    private final double load;
    private final LatencyMix mix = new LatencyMix();
    private boolean changed;

    /** Traffic that fares alike: its demand on capacity, in steps of {@link #SAME}, and how far it goes. */
    private record Way(long demandSteps, Route route) {}

    ScenarioLatency(FabricSettings settings, Fabric fabric, double load) {
        this.settings = settings;
        this.load = load;
        linkBps = fabric.liveCables().stream()
                .mapToLong(Cable::speedBps)
                .average()
                .orElse(Double.NaN);
    }

    /** Null where the change touches no packet, so that the recording's own figures stand. */
    @Nullable
    LatencyWindow result() {
        return changed ? mix.toWindow().build() : null;
    }

    void add(PhaseModel phase, JobModel job, double[] capacityBps) {
        Map<Cut, JobModel.Crossing> crossings = new HashMap<>();
        job.crossings.forEach(crossing -> crossings.put(phase.cut(crossing.cut()), crossing));
        Pods pods = phase.pods;
        Map<String, List<JobModel.Crossing>> podCuts = new HashMap<>();
        crossings.forEach((cut, crossing) -> {
            if (cut.kind() == Cut.Kind.POD_UP || cut.kind() == Cut.Kind.POD_DOWN) {
                podCuts.computeIfAbsent(pods.of(cut.leaf()), pod -> new ArrayList<>())
                        .add(crossing);
            }
        });
        Map<String, Double> untouched = new TreeMap<>();
        Map<Way, Double> touched = new LinkedHashMap<>();
        Map<String, Double> touchedAt = new TreeMap<>();
        for (Job.Volume volume : volumes(job.job)) {
            List<JobModel.Crossing> path = new ArrayList<>();
            Route route = Route.WITHIN_LEAF;
            if (!volume.from().equals(volume.to())) {
                route = Route.ONE_STAGE;
                Stream.of(
                                Cut.of(Cut.Kind.UP, volume.from().isEmpty() ? volume.to() : volume.from()),
                                Cut.of(Cut.Kind.DOWN, volume.to()),
                                new Cut(Cut.Kind.PAIR, volume.from(), volume.to()))
                        .filter(crossings::containsKey)
                        .forEach(cut -> path.add(crossings.get(cut)));
                if (!pods.of(volume.from()).equals(pods.of(volume.to()))) {
                    route = volume.from().isEmpty() ? route : Route.TWO_STAGES;
                    path.addAll(podCuts.getOrDefault(pods.of(volume.from()), List.of()));
                    path.addAll(podCuts.getOrDefault(pods.of(volume.to()), List.of()));
                }
            }
            double overlap = path.stream()
                    .mapToDouble(crossing -> phase.overlap(job, crossing))
                    .max()
                    .orElse(0);
            for (boolean met : List.of(false, true)) {
                double bytes = volume.bps() / 8 * phase.phase.seconds() * (met ? overlap : 1 - overlap);
                double before = demand(phase, path, phase.recordedBps, met);
                double after = demand(phase, path, capacityBps, met);
                if (isSame(job, before, after)) {
                    untouched.merge(volume.to(), bytes, Double::sum);
                } else if (bytes > 0) {
                    touched.merge(new Way(Math.round(after / SAME), route), load * bytes, Double::sum);
                    touchedAt.merge(volume.to(), load * bytes, Double::sum);
                }
            }
        }
        untouched.forEach((leaf, bytes) -> keep(phase, leaf, bytes, mix));
        if (!touched.isEmpty()) {
            changed = true;
            LatencyMix recorded = new LatencyMix();
            touchedAt.forEach((leaf, bytes) -> keep(phase, leaf, bytes, recorded));
            touched.forEach((way, bytes) -> replay(job, way.demandSteps() * SAME, way.route(), bytes, recorded));
        }
    }

    /** Without VOQs, each leaf's traffic comes from a sender like itself. */
    private static List<Job.Volume> volumes(Job job) {
        return job.volumes().isEmpty()
                ? job.leaves().stream()
                        .map(share -> new Job.Volume("", share.leaf(), share.deliveredBps()))
                        .toList()
                : job.volumes();
    }

    private static double demand(PhaseModel phase, List<JobModel.Crossing> path, double[] capacityBps, boolean met) {
        return path.stream()
                .mapToDouble(crossing -> JobModel.ratio(
                        crossing.bps() + (met ? phase.othersBps(crossing) : 0), capacityBps[crossing.cut()]))
                .max()
                .orElse(0);
    }

    /** Short of saturation only the small queues on the links change, which matter where there is no other. */
    private boolean isSame(JobModel job, double before, double after) {
        boolean calm = job.job.bursts().evidence() == null && job.job.bursts().watermarks();
        double floor = calm ? 0.9 : job.job.heldBack();
        return Math.abs(Math.max(floor, after) - Math.max(floor, before)) < SAME && load == 1;
    }

    private static void keep(PhaseModel phase, String leaf, double bytes, LatencyMix into) {
        LatencyWindow recorded = phase.phase.latencies().get(leaf);
        if (recorded != null && bytes > 0) {
            into.add(recorded, bytes / LatencyTally.PACKET_BYTES / LatencyMix.packets(recorded.getLow()));
        }
    }

    private void replay(JobModel job, double demand, Route route, double bytes, LatencyMix recorded) {
        BurstReplay replay = job.replay();
        double stretch = Math.max(1, demand);
        WaitBand waits = replay.waitsNs(stretch, load);

        PathDelay delay = new PathDelay(settings, linkBps, demand);
        LatencyWindow.Builder window =
                LatencyWindow.newBuilder().setLow(histogram(delay.curve(EstimateBound.LOW, route), waits.low(), bytes));
        WaitCurve high = waits.high();
        if (replay.knowsWaits(stretch)) {
            window.setValue(histogram(delay.curve(EstimateBound.VALUE, route), waits.value(), bytes));
        } else if (!job.job.bursts().watermarks()) {
            double limitNs = Math.max(recorded.quantile(0.999).getHigh() * stretch * load, high.quantile(1));
            high = WaitCurve.of(level -> Math.min(WaitLimit.WATCHDOG_NS, limitNs));
        }
        mix.add(window.setHigh(histogram(delay.curve(EstimateBound.HIGH, route), high, bytes))
                .build());
    }

    private static LatencyHistogram histogram(WaitCurve path, WaitCurve waitsNs, double bytes) {
        LatencyTally tally = new LatencyTally();
        tally.add(path, waitsNs, 1, bytes);
        return tally.histogram();
    }
}
