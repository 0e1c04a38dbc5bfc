package io.fabrictwin.benchmarks.faults;

import io.fabrictwin.benchmarks.faults.Expectation.Ending;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.Twin;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleConsumer;

/**
 * How the twin did on one case.
 *
 * @param errors each incident that was missed, late, wrongly ended or false; none where the twin was right
 * @param delayPeriods from the onset to the first expected incident; NaN where there is none
 */
record Verdict(List<Raised> raised, List<String> errors, double delayPeriods) {
    /**
     * An incident's last version.
     *
     * @param atNs the arrival of the record that made the twin say so, which does not rest on the twin's own word
     */
    record Raised(Incident incident, long atNs) {
        String describe(long periodNs) {
            return String.format(
                    Locale.ROOT,
                    "%s %s at sample %.1f",
                    incident.getKind().name().toLowerCase(Locale.ROOT),
                    incident.getSubject(),
                    (double) atNs / periodNs);
        }
    }

    static Verdict of(Trial trial, DoubleConsumer progress) {
        VendorDialect voicing = trial.voicing();
        try {
            if (voicing == null) {
                VirtualRun run = new VirtualRun(trial.scenario());
                return judge(trial, watch(run, run.startNs(), progress));
            }
            VendorDialectRun run = new VendorDialectRun(trial.scenario(), voicing);
            return judge(trial, watch(run, run.startNs(), progress));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Verdict judge(Trial trial, List<Raised> raised) {
        long periodNs = trial.scenario().telemetry().periodNs();
        List<Raised> unexplained = new ArrayList<>(raised);
        List<String> errors = new ArrayList<>();
        double delayPeriods = Double.NaN;
        for (Expectation expected : trial.expected()) {
            Raised match = unexplained.stream()
                    .filter(one -> one.incident().getKind() == expected.kind() && one.atNs() >= expected.fromNs())
                    .filter(one -> expected.subjects().contains(one.incident().getSubject()))
                    .findFirst()
                    .orElse(null);
            String kind = expected.kind().name().toLowerCase(Locale.ROOT);
            if (match == null) {
                errors.add("missed " + kind + " "
                        + expected.subjects().stream().sorted().toList());
                continue;
            }
            unexplained.remove(match);
            double periods = (double) (match.atNs() - expected.fromNs()) / periodNs;
            delayPeriods = Double.isNaN(delayPeriods) ? periods : delayPeriods;
            if (match.atNs() > expected.byNs()) {
                errors.add(String.format(Locale.ROOT, "late %s, after %.1f periods", kind, periods));
            }
            if (expected.ending() == (match.incident().hasEndNs() ? Ending.OPEN : Ending.CLOSED)) {
                errors.add(kind + (match.incident().hasEndNs() ? " ended while it lasted" : " did not end"));
            }
        }
        long onsetNs =
                trial.expected().stream().mapToLong(Expectation::fromNs).min().orElse(0);
        long firstFaultNs = trial.scenario().faults().stream()
                .mapToLong(fault -> fault.atNs())
                .min()
                .orElse(onsetNs);
        unexplained.stream()
                .filter(one -> one.incident().getKind() != IncidentKind.BACKPRESSURE
                        || one.incident().getCause().isEmpty())
                .filter(one -> !trial.tolerated().contains(one.incident().getKind()) || one.atNs() < firstFaultNs)
                .forEach(one -> errors.add("false " + one.describe(periodNs)));
        return new Verdict(raised, errors, delayPeriods);
    }

    boolean isRight() {
        return errors.isEmpty();
    }

    private static List<Raised> watch(TelemetrySource run, long startNs, DoubleConsumer progress) throws IOException {
        Map<String, Raised> byId = new LinkedHashMap<>();
        List<Incident> news = new ArrayList<>();
        Twin twin = new Twin(
                new Scope(Scope.DEFAULT_FABRIC, "scorecard"),
                Objects.requireNonNull(run.settings()),
                results -> news.addAll(results.getIncidentsList()));
        for (Telemetry record = run.next(); record != null; record = run.next()) {
            twin.accept(record);
            for (Incident incident : news) {
                Raised before = byId.get(incident.getId());
                boolean known = before != null && before.incident().getKind() == incident.getKind();
                long atNs = before != null && known ? before.atNs() : record.arrivalNs() - startNs;
                byId.put(incident.getId(), new Raised(incident, atNs));
            }
            news.clear();
            progress.accept(run.progress());
        }
        return List.copyOf(byId.values());
    }
}
