package io.fabrictwin.benchmarks.faults;

import io.fabrictwin.benchmarks.faults.Night.Episode;
import io.fabrictwin.benchmarks.faults.Night.Trouble;
import io.fabrictwin.emulator.live.LiveFabric;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a fault truly cost, by the emulator's own job times. Its life is cut wherever a job or another fault starts or ends, and each piece is run with and without it.
 *
 * @param slowed the pieces in which a job's steps took at least 5% longer for it, alone and on top of the other faults, for long enough to be measured
 * @param absorbed whether no step ever took 1% longer for it
 */
record TrueHarm(List<Span> slowed, boolean absorbed) {
    private static final long RUN_NS = 20 * RandomFabric.SECOND;
    private static final double SLOWED = 1.05;
    private static final double ABSORBED = 1.01;
    private static final int MEASURABLE_PERIODS = 6;

    record Span(long fromNs, long toNs) {}

    static TrueHarm of(Night night, Episode episode) {
        TreeSet<Long> cuts = new TreeSet<>(List.of(episode.harmNs(), episode.endNs()));
        night.episodes().forEach(other -> cuts.addAll(List.of(other.harmNs(), other.endNs())));
        List<Job> all = night.scenario().jobs().stream()
                .map(job -> untilItFinishes(job, night))
                .toList();
        all.forEach(job -> cuts.addAll(List.of(job.startNs(), job.stopNs())));
        List<Span> slowed = new ArrayList<>();
        boolean absorbed = true;
        long fromNs = episode.harmNs();
        for (long toNs : cuts.subSet(fromNs, false, episode.endNs(), true)) {
            long atNs = fromNs;
            List<Job> jobs = all.stream()
                    .filter(job -> job.startNs() <= atNs && atNs < job.stopNs())
                    .map(job -> job.between(0, Scenario.NEVER))
                    .toList();
            List<Fault> others = activeAt(night, atNs)
                    .filter(other -> !other.equals(episode))
                    .flatMap(TrueHarm::steady)
                    .toList();
            Scenario piece = night.scenario().withJobs(jobs);
            double alone = stretch(piece, List.of(), episode);
            double onTop = others.isEmpty() ? alone : stretch(piece, others, episode);
            absorbed &= Math.max(alone, onTop) < ABSORBED;
            if (Math.min(alone, onTop) >= SLOWED
                    && toNs - fromNs
                            >= MEASURABLE_PERIODS * night.periodNs()
                                    + night.voicing().statusLagNs()
                    && episode.trouble() != Trouble.LINK_FLAP) {
                slowed.add(new Span(fromNs, toNs));
            }
            fromNs = toNs;
        }
        return new TrueHarm(slowed, absorbed);
    }

    /** A job that is stalled when it should stop goes on until its last step can end. */
    private static Job untilItFinishes(Job job, Night night) {
        List<Episode> active = activeAt(night, job.stopNs()).toList();
        boolean stalled = !active.isEmpty()
                && Double.isInfinite(stepsNs(night.scenario()
                        .withJobs(List.of(job.between(0, Scenario.NEVER)))
                        .withFaults(active.stream().flatMap(TrueHarm::steady).toList()))[0]);
        return stalled
                ? untilItFinishes(
                        job.between(
                                job.startNs(),
                                active.stream().mapToLong(Episode::endNs).min().orElseThrow()),
                        night)
                : job;
    }

    private static Stream<Episode> activeAt(Night night, long atNs) {
        return night.episodes().stream().filter(episode -> episode.harmNs() <= atNs && atNs < episode.endNs());
    }

    /** Its faults as they are at their worst, from start to end. */
    private static Stream<Fault> steady(Episode episode) {
        return episode.faults().stream()
                .map(fault -> fault.type() == Fault.Type.FLAP || fault.type() == Fault.Type.DECAY
                        ? Fault.failed(fault.part())
                        : new Fault(fault.type(), fault.part(), 0, Scenario.NEVER, fault.rate(), 0, 0));
    }

    private static double stretch(Scenario piece, List<Fault> others, Episode episode) {
        double[] before = stepsNs(piece.withFaults(others));
        double[] after = stepsNs(
                piece.withFaults(Stream.concat(others.stream(), steady(episode)).toList()));
        return IntStream.range(0, before.length)
                .filter(job -> Double.isFinite(before[job]))
                .mapToDouble(job -> after[job] / before[job])
                .max()
                .orElse(1);
    }

    private static double[] stepsNs(Scenario scenario) {
        LiveFabric fabric = new LiveFabric(scenario, 0);
        fabric.beginScript();
        fabric.advanceTo(RUN_NS);
        return IntStream.range(0, scenario.jobs().size())
                .mapToDouble(job -> fabric.meanCollectiveNs(job) == 0
                        ? Double.POSITIVE_INFINITY
                        : fabric.meanCollectiveNs(job)
                                + (double)
                                        scenario.jobs().get(job).steps().get(0).computeNs())
                .toArray();
    }
}
