package io.fabrictwin.benchmarks.faults;

import static io.fabrictwin.schemas.wire.results.IncidentKind.PACKET_LOSS;
import static io.fabrictwin.schemas.wire.results.IncidentKind.REDUNDANCY_LOST;

import io.fabrictwin.benchmarks.faults.Night.Episode;
import io.fabrictwin.benchmarks.faults.Night.Trouble;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.schemas.incidents.Diagnosis;
import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** How the twin did on one night, by what its operator lived with. */
final class NightVerdict {
    /** What is counted. Each has its cases, and the mistakes among them. */
    enum Measure {
        HEALTH,
        ONE_PAGE,
        SLOWED,
        PAGES
    }

    final OnCall seen;
    final Map<Measure, Integer> cases = new EnumMap<>(Measure.class);
    final Map<Measure, List<String>> mistakes = new EnumMap<>(Measure.class);
    /** For each countdown to an isolation: its error as a share of the true time, and whether its band held that. */
    final List<Double> countdownErrors = new ArrayList<>();

    int countdownsInBand;

    private final Night night;
    private final Map<Episode, TrueHarm> harms = new LinkedHashMap<>();

    NightVerdict(Night night) {
        this.night = night;
        seen = new OnCall(night);
        night.episodes().forEach(episode -> harms.put(episode, TrueHarm.of(night, episode)));
        seen.statuses.forEach(this::judgeHealth);
        seen.pages.forEach(page -> count(
                Measure.PAGES,
                owner(page.fault()) != null,
                "false page for " + page.fault().lead().getSummary()));
        harms.forEach(this::judge);
    }

    private void judgeHealth(OnCall.Status status) {
        harms.forEach((episode, harm) -> {
            boolean stated =
                    !isHidden(episode) && !episode.trouble().needsTraffic() && episode.trouble() != Trouble.LINK_SHUT;
            long delayNs = night.delayNs()
                    + (episode.trouble() == Trouble.TELEMETRY_OUTAGE || isHiddenElement(episode)
                            ? 2 * night.periodNs()
                            : 0);
            List<TrueHarm.Span> visible = stated
                    ? List.of(new TrueHarm.Span(
                            episode.harmNs(),
                            episode.faults().get(0).type() == Fault.Type.FLAP ? episode.startNs() : episode.endNs()))
                    : harm.slowed();
            if (visible.stream()
                    .anyMatch(span -> status.atNs() >= span.fromNs() + delayNs && status.atNs() <= span.toNs())) {
                count(
                        Measure.HEALTH,
                        status.window().getHealth() != FabricWindow.Health.HEALTHY,
                        "healthy during " + episode.trouble());
            }
        });
        FabricWindow window = status.window();
        if (window.getLinksUp() < window.getLinksTotal()) {
            count(
                    Measure.HEALTH,
                    window.getHealth() != FabricWindow.Health.HEALTHY
                            || window.getReason().contains(" link"),
                    "healthy with " + window.getLinksUp() + " of " + window.getLinksTotal() + " links");
        }
    }

    private void judge(Episode episode, TrueHarm harm) {
        boolean slowed = !harm.slowed().isEmpty();
        boolean stated = !isHidden(episode) && !episode.trouble().needsTraffic();
        List<OnCall.Page> pages = seen.pages.stream()
                .filter(page -> episode.equals(owner(page.fault())))
                .toList();
        long repeats = IntStream.range(1, pages.size())
                .filter(i -> !isNews(episode, pages.get(i - 1), pages.get(i)))
                .count();
        boolean due = (episode.trouble() == Trouble.INCAST && night.source() == Night.Source.SONIC)
                || slowed
                || (stated && !episode.trouble().isPlanned());
        boolean barred = episode.trouble().isPlanned() && harm.absorbed();
        if (due || barred || !pages.isEmpty()) {
            count(
                    Measure.ONE_PAGE,
                    repeats == 0 && (pages.isEmpty() ? !due : !barred),
                    episode.trouble() + " had " + pages.size() + " pages");
        }
        boolean said = Diagnosis.of(seen.incidents.values()).stream()
                .filter(fault -> episode.equals(owner(fault)))
                .flatMap(fault -> fault.incidents().stream())
                .anyMatch(IncidentType::everSlowed);
        if ((slowed || harm.absorbed())
                && episode.trouble() != Trouble.INCAST
                && episode.trouble() != Trouble.TELEMETRY_OUTAGE) {
            count(
                    Measure.SLOWED,
                    said == slowed,
                    episode.trouble() + (slowed ? " slowed a job unsaid" : " was said to slow, and did not"));
        }
        for (OnCall.Countdown countdown :
                episode.trouble() == Trouble.DECAY ? seen.countdowns : List.<OnCall.Countdown>of()) {
            double trueS = (episode.harmNs() - countdown.atNs()) / 1e9;
            if (trueS > 0 && episode.subjects().contains(countdown.end())) {
                countdownErrors.add(Math.abs(countdown.seconds().getValue() / trueS - 1));
                countdownsInBand += countdown.seconds().getLow() <= trueS
                                && trueS <= countdown.seconds().getHigh()
                        ? 1
                        : 0;
            }
        }
    }

    /** A warning may become a page when something has changed: the link was isolated, a job began, or another fault came. A link that fell again may be called flapping. */
    private boolean isNews(Episode episode, OnCall.Page before, OnCall.Page page) {
        if (!before.delivery().incident().equals(page.delivery().incident())) {
            return before.delivery().kind().equals("link_down")
                    && page.delivery().kind().equals("link_flap");
        }
        return LongStream.concat(
                        night.scenario().jobs().stream().mapToLong(Job::startNs),
                        night.episodes().stream()
                                .flatMapToLong(other ->
                                        LongStream.of(other.harmNs(), other.equals(episode) ? 0 : other.endNs())))
                .anyMatch(atNs ->
                        atNs != episode.startNs() && atNs > before.atNs() - night.delayNs() && atNs < page.atNs());
    }

    /** SNMP shows no fabric link. */
    private boolean isHidden(Episode episode) {
        return night.source() == Night.Source.SNMP && episode.trouble().isOfFabricLinks();
    }

    /** There, a dead box is only silent. */
    private boolean isHiddenElement(Episode episode) {
        return night.source() == Night.Source.SNMP
                && episode.faults().stream().anyMatch(fault -> fault.type() == Fault.Type.DEVICE_DOWN);
    }

    /** The fault that it names; or, where it names only an effect on traffic, the one that had most lately begun to harm a job. */
    private @Nullable Episode owner(Diagnosis fault) {
        Incident first = fault.incidents().get(0);
        long atNs = first.getDetectedNs() - seen.startNs;
        List<Episode> begun = night.episodes().stream()
                .filter(episode -> episode.startNs() < atNs
                        && first.getStartNs() - seen.startNs < episode.endNs() + night.delayNs())
                .toList();
        boolean effect = switch (first.getKind()) {
            case TRAFFIC_STOPPED, BACKPRESSURE, PACKET_LOSS, FABRIC_SHORTAGE, REDUNDANCY_LOST -> true;
            default -> false;
        };
        if (!effect) {
            return begun.stream()
                    .filter(episode -> episode.subjects().contains(first.getSubject()))
                    .findFirst()
                    .orElse(null);
        }
        return begun.stream()
                .filter(episode -> episode.harmNs() < atNs
                        && (episode.trouble() == Trouble.INCAST
                                || !Objects.requireNonNull(harms.get(episode)).absorbed()))
                .max(Comparator.comparing((Episode episode) ->
                                episode.harmNs() < first.getStartNs() - seen.startNs + 2 * night.periodNs())
                        .thenComparing(Episode::harmNs))
                .orElse(null);
    }

    private void count(Measure measure, boolean right, String mistake) {
        cases.merge(measure, 1, Integer::sum);
        mistakes.computeIfAbsent(measure, absent -> new ArrayList<>()).addAll(right ? List.of() : List.of(mistake));
    }

    List<String> allMistakes() {
        return mistakes.values().stream().flatMap(List::stream).distinct().toList();
    }

    /** The night as it was, and as it was told. */
    List<String> story() {
        List<String> lines = new ArrayList<>(List.of(night.voicing().toString()));
        night.scenario()
                .jobs()
                .forEach(job -> lines.add("job " + job.steps().get(0).workload() + " on " + job.ports() + " "
                        + span(job.startNs(), job.stopNs())));
        harms.forEach((episode, harm) -> lines.add(episode.trouble() + " " + new TreeSet<>(episode.subjects()) + " "
                + span(episode.harmNs(), episode.endNs())
                + (harm.absorbed()
                        ? ", absorbed"
                        : harm.slowed().stream()
                                .map(slow -> ", slowed " + span(slow.fromNs(), slow.toNs()))
                                .collect(Collectors.joining()))));
        seen.incidents
                .values()
                .forEach(incident -> lines.add((incident.getCause().isEmpty() ? "  " : "    ")
                        + span(
                                incident.getStartNs() - seen.startNs,
                                incident.hasEndNs() ? incident.getEndNs() - seen.startNs : Scenario.NEVER)
                        + ", found at " + (incident.getDetectedNs() - seen.startNs) / RandomFabric.SECOND + ", "
                        + incident.getImpact().getEffect() + ": " + incident.getSummary()));
        seen.pages.forEach(
                page -> lines.add("  " + page.delivery().severity() + " at " + page.atNs() / RandomFabric.SECOND + ": "
                        + page.delivery().kind() + " " + page.delivery().subject()));
        return lines;
    }

    private static String span(long fromNs, long toNs) {
        return fromNs / RandomFabric.SECOND + " to "
                + (toNs == Scenario.NEVER ? "the end" : toNs / RandomFabric.SECOND);
    }
}
