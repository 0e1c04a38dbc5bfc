package io.fabrictwin.operations.jobs;

import io.fabrictwin.analytics.store.HostSeries;
import io.fabrictwin.formats.prometheus.TextExposition;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.DoublePredicate;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Stream;

/** What a job's hosts reported during a slowdown, against its baseline and against each other. */
final class HostFindings {
    private static final double SLOW_CLOCK = 0.9;
    private static final double THROTTLED_SHARE = 0.2;
    /** A rate of errors stands out at so many times its usual one, and one a second. */
    private static final double RISE = 3;
    /** A boot time is computed from the clock, and moves with it. */
    private static final double BOOT_TOLERANCE_S = 60;

    private final JobHosts hosts;
    private final Spans spans;
    private final CollectiveTimes collectives;
    private final List<Finding> findings = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private boolean rdmaErrors;

    HostFindings(JobHosts hosts, Throughput.Stretch stretch) {
        this.hosts = hosts;
        spans = Spans.of(stretch.baseline(), stretch.slow());
        // A job that stands still ends no collective, and its file keeps the old times.
        boolean stale = stretch.slowdown().isStop()
                || stretch.slow().toNs() - stretch.slow().fromNs() < Spans.COLLECTIVE_LAG_NS;
        CollectiveTimes read = stretch.slowdown().isStop()
                ? CollectiveTimes.UNKNOWN
                : CollectiveTimes.of(
                        hosts.series(Kind.COLLECTIVE, spans.edgesNs()),
                        spans.baseline(),
                        series -> Arrays.stream(spans.duringAndAfter(series, Metric.DURATION_NS))
                                .max()
                                .orElse(Double.NaN));
        collectives = stale && read.areUnchanged() ? CollectiveTimes.UNKNOWN : read.against(stretch.slowdown());
        readCollectives();
        readGpus(hosts.series(Kind.GPU, spans.edgesNs()));
        hosts.series(Kind.NIC, spans.edgesNs()).forEach((host, nics) -> nics.forEach(nic -> readNic(host, nic)));
        if (stretch.slowdown().isStop()) {
            hosts.series(Kind.HOST, spans.edgesNs()).forEach((host, own) -> readBoot(host, own.get(0)));
        }
        readProbes(hosts.probes(spans.edgesNs()));
    }

    List<Finding> findings() {
        return findings;
    }

    List<String> notes() {
        return notes;
    }

    CollectiveTimes collectives() {
        return collectives;
    }

    /** Whether NICs saw packets go missing, wherever that was. */
    boolean sawRdmaErrors() {
        return rdmaErrors;
    }

    private void readCollectives() {
        if (collectives.areUnchanged()) {
            findings.add(new Finding(
                    "",
                    Cause.JOB,
                    List.of(),
                    Finding.INDIRECT,
                    "its collectives took as long as ever, so every rank spent the time between them"));
        } else if (collectives.areAllLonger()) {
            notes.add("its collectives took " + Format.number(collectives.ratio())
                    + " times as long, on every rank that reports");
        }
        collectives
                .stragglers()
                .forEach(rank -> add(
                        rank.host(),
                        Finding.DIRECT,
                        rank.name() + " comes late to collectives: its own time in them stayed at "
                                + Format.duration(rank.nowNs()) + ", while the other ranks' grew "
                                + Format.number(collectives.ratio()) + " times"));
    }

    /** GPUs that wait may all lower their clocks, so each is held against the others. */
    private void readGpus(Map<String, List<HostSeries>> byHost) {
        List<HostSeries> all = byHost.values().stream().flatMap(List::stream).toList();
        double peersClock = Medians.of(
                all.stream().mapToDouble(gpu -> median(gpu, Metric.CLOCK_MHZ) / spans.usual(gpu, Metric.CLOCK_MHZ)));
        double peersThrottled = Medians.of(all.stream().mapToDouble(gpu -> median(gpu, Metric.THROTTLED_NS)));
        byHost.forEach((host, gpus) -> gpus.forEach(gpu -> {
            // Where collective times are known, they tell whether anybody waited for it.
            double weight = Double.isNaN(collectives.ratio())
                    ? Finding.INDIRECT
                    : collectives.stragglers().stream()
                                    .anyMatch(rank -> rank.host().equals(host))
                            ? Finding.DIRECT
                            : Finding.DOUBTFUL;
            double usualMhz = spans.usual(gpu, Metric.CLOCK_MHZ);
            add(
                    host,
                    weight * share(gpu, Metric.CLOCK_MHZ, mhz -> mhz < SLOW_CLOCK * usualMhz * Math.min(1, peersClock)),
                    "GPU " + gpu.name() + " ran at " + Format.number(median(gpu, Metric.CLOCK_MHZ))
                            + " MHz, and usually at " + Format.number(usualMhz));
            double usualNs = Math.max(peersThrottled, spans.usual(gpu, Metric.THROTTLED_NS));
            add(
                    host,
                    weight * share(gpu, Metric.THROTTLED_NS, ns -> ns > usualNs + THROTTLED_SHARE * 1e9),
                    "GPU " + gpu.name() + " was throttled by heat or power for "
                            + Format.percent(Math.min(1, median(gpu, Metric.THROTTLED_NS) / 1e9)) + " of the time");
            // DCGM gives no XID until a GPU has had one.
            boolean clean = Double.isNaN(spans.before(gpu, Metric.XID)) && spans.before(gpu, Metric.CLOCK_MHZ) >= 0;
            double xid = spans.changedFrom(clean ? 0 : spans.before(gpu, Metric.XID), gpu, Metric.XID, 0);
            add(host, xid > 0 ? weight : 0, "GPU " + gpu.name() + " reported the error XID " + Format.number(xid));
        }));
    }

    private void readNic(String host, HostSeries nic) {
        double weight = (collectives.clearTheNetwork() ? Finding.DOUBTFUL : Finding.DIRECT)
                * risen(nic, Metric.DROPPED_PACKETS);
        if (weight > 0) {
            findings.add(new Finding(
                    host,
                    Cause.HOST,
                    hosts.portsOf(host, nic.names()),
                    weight,
                    "its NIC " + nic.name() + " dropped " + Format.number(median(nic, Metric.DROPPED_PACKETS))
                            + " packets a second, and usually "
                            + Format.number(spans.usual(nic, Metric.DROPPED_PACKETS))));
        }
        if (!rdmaErrors
                && Stream.of(Metric.SEQUENCE_ERRORS, Metric.TIMEOUTS, Metric.RETRANSMITS)
                        .anyMatch(metric -> risen(nic, metric) >= 0.5)) {
            rdmaErrors = true;
            notes.add("RDMA packets went missing: " + host + "'s " + nic.name()
                    + ", for one, counted more sequence errors, timeouts or retransmits than usual");
        }
    }

    private void readBoot(String host, HostSeries own) {
        double bootS = spans.changedTo(own, Metric.BOOT_TIME_S, BOOT_TOLERANCE_S);
        if (bootS > 0) {
            add(host, Finding.DIRECT, "it booted at " + Format.time((long) (bootS * 1e9)));
        }
    }

    private void readProbes(List<HostSeries> probes) {
        if (!probes.isEmpty()) {
            notes.add("RDMA probes from its leaves: " + probes(probes, this::median) + "; usually "
                    + probes(probes, spans::usual));
        }
    }

    private static String probes(List<HostSeries> all, ToDoubleBiFunction<HostSeries, Metric> rate) {
        NavigableMap<Double, Double> withinNs = new TreeMap<>();
        double sent = 0;
        double failed = 0;
        for (HostSeries series : all) {
            String[] name = series.name().split("\\|", -1);
            double perS = orZero(rate.applyAsDouble(series, Metric.PROBES));
            sent += name.length == 2 ? perS : 0;
            failed += orZero(rate.applyAsDouble(series, Metric.FAILED_PROBES));
            if (name.length == 3 && name[2].matches("\\+?Inf|\\d{1,18}(\\.\\d{1,9})?(e\\+?\\d\\d?)?")) {
                withinNs.merge(TextExposition.number(name[2]), perS, Double::sum);
            }
        }
        double back = withinNs.isEmpty() ? 0 : withinNs.lastEntry().getValue();
        double p99Ns = withinNs.entrySet().stream()
                .filter(bin -> back > 0 && bin.getValue() >= 0.99 * back)
                .mapToDouble(Map.Entry::getKey)
                .findFirst()
                .orElse(Double.NaN);
        return Format.percent(failed / sent) + " failed, and 99% of the rest came back within "
                + Format.duration(p99Ns);
    }

    private static double orZero(double value) {
        return Double.isNaN(value) ? 0 : value;
    }

    private double risen(HostSeries series, Metric metric) {
        double usual = spans.usual(series, metric);
        return share(series, metric, perS -> perS > RISE * usual + 1);
    }

    /** Of the slowdown's quarters. */
    private double share(HostSeries series, Metric metric, DoublePredicate odd) {
        return Arrays.stream(spans.during(series, metric))
                .map(value -> odd.test(value) ? 1 : 0)
                .average()
                .orElse(0);
    }

    private double median(HostSeries series, Metric metric) {
        return Medians.of(Arrays.stream(spans.during(series, metric)));
    }

    private void add(String host, double weight, String evidence) {
        if (weight > 0) {
            findings.add(new Finding(host, Cause.HOST, hosts.portsOf(host), weight, evidence));
        }
    }
}
