package io.fabrictwin.operations.report;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.analytics.store.report.RawCounters;
import io.fabrictwin.operations.actions.HandledIncident;
import io.fabrictwin.operations.page.Page;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Incident;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * One incident, with the raw counters of both ends, for a vendor's support.
 *
 * @param related its cause, and the others that follow from that
 * @param readings of the parts that it names, around its start, its detection and its end
 * @param spans first and last values, from {@code from} to {@code spansTo}: of a device's cables, or of the VOQs toward a port
 */
public record IncidentReport(
        String fabric,
        String run,
        Instant from,
        Instant to,
        Instant spansTo,
        HandledIncident incident,
        List<Incident> related,
        List<RawCounters.Reading> readings,
        List<RawCounters.Span> spans)
        implements Report {
    /** On each side of each of those moments. */
    static final int WINDOWS = 20;

    /** An incident that is no longer than this is read whole. */
    static final int WHOLE_WINDOWS = 200;

    static final int MOST_SPANS = 20_000;
    private static final int MOST_READINGS = 20_000;
    private static final int MOST_PARTS = 8;
    private static final long LONGEST_SPAN_NS = Duration.ofHours(1).toNanos();
    private static final long USUAL_WINDOW_NS = Duration.ofSeconds(10).toNanos();

    public static IncidentReport read(Store store, Scope scope, Incident incident) {
        StoredRun run = store.run(scope);
        Windowed<?> last = run.latestFabric(TimeRange.ALL);
        Windowed<?> before = run.latestFabric(TimeRange.until(incident.getStartNs() - 1));
        long marginNs = WINDOWS * (last == null ? USUAL_WINDOW_NS : last.windowNs());
        long dataEndNs = Math.max(incident.getDetectedNs(), last == null ? 0 : last.endNs());
        long endNs = incident.hasEndNs() ? incident.getEndNs() : dataEndNs;
        TimeRange whole =
                new TimeRange(incident.getStartNs() - marginNs, Math.max(endNs, Math.min(dataEndNs, endNs + marginNs)));
        TimeRange spanned =
                new TimeRange(whole.fromNs(), Math.min(whole.toNs(), incident.getDetectedNs() + LONGEST_SPAN_NS));

        Endpoint subject = Endpoint.parse(incident.getSubject());
        Stream<String> others = subject != null
                ? Stream.of(incident.getPeer())
                : Stream.concat(
                        incident.getChildrenList().stream().filter(child -> Endpoint.parse(child) == null),
                        incident.getImpact().getPortsList().stream());
        List<String> parts = Stream.concat(Stream.of(incident.getSubject()), others)
                .filter(part -> !part.isEmpty())
                .limit(MOST_PARTS)
                .toList();
        List<Endpoint> ends =
                parts.stream().map(Endpoint::parse).filter(Objects::nonNull).toList();
        List<String> devices =
                parts.stream().filter(part -> Endpoint.parse(part) == null).toList();
        List<String> owners = Stream.concat(devices.stream(), ends.stream().map(Endpoint::device))
                .toList();

        RawCounters raw = store.rawCounters(scope);
        List<RawCounters.Reading> readings = new ArrayList<>();
        boolean isShort = endNs - incident.getStartNs() <= marginNs / WINDOWS * WHOLE_WINDOWS;
        long readToNs = 0;
        for (long momentNs : LongStream.of(incident.getStartNs(), incident.getDetectedNs(), endNs)
                .sorted()
                .toArray()) {
            long fromNs = readToNs > 0 && isShort ? readToNs : Math.max(readToNs, momentNs - marginNs);
            readings.addAll(raw.readings(owners, ends, new TimeRange(fromNs, momentNs + marginNs), MOST_READINGS));
            readToNs = momentNs + marginNs;
        }
        String cause = incident.getCause().isEmpty() ? incident.getId() : incident.getCause();
        return new IncidentReport(
                scope.fabric(),
                scope.run(),
                instant(whole.fromNs()),
                instant(whole.toNs()),
                instant(spanned.toNs()),
                HandledIncident.list(store, scope, List.of(incident)).get(0),
                run.incidents(TimeRange.ALL).stream()
                        .filter(other -> !other.getId().equals(incident.getId())
                                && (other.getId().equals(cause)
                                        || other.getCause().equals(cause)))
                        .toList(),
                readings,
                subject != null
                        ? raw.ofVoqs(subject, spanned, MOST_SPANS)
                        : raw.ofCables(devices, before == null ? dataEndNs : before.endNs(), spanned, MOST_SPANS));
    }

    @Override
    public Page page() {
        return new IncidentPage(this).page();
    }

    private static Instant instant(long unixNs) {
        return Instant.ofEpochSecond(0, unixNs);
    }
}
