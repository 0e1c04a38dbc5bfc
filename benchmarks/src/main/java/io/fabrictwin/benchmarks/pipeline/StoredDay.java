package io.fabrictwin.benchmarks.pipeline;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.benchmarks.grafana.OperatorRecords;
import io.fabrictwin.emulator.live.DemoScenario;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.TelemetryQuality;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.schemas.fabric.Wiring;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.Twin;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A day of the twin's results for {@code ddc-1280} at 10 s samples: ten minutes of the demo, over and over.
 *
 * <p>Panels read the windows of ports, links and VOQs only for ranges of up to {@link #FINE_WINDOWS}. So before the
 * day's last such stretch, just one of these windows in each minute is stored, which gives rollups of the full size.
 */
final class StoredDay {
    static final Scope SCOPE = Scope.live("benchmark");
    static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    static final Duration PERIOD = Duration.ofSeconds(10);
    static final int FINE_WINDOWS = 1000;

    private static final int LOOP_WINDOWS = 60;
    private static final int DAY_WINDOWS = 8640;
    private static final long PERIOD_NS = PERIOD.toNanos();

    private StoredDay() {}

    static void fill(Store store) {
        Preset preset = Preset.named("ddc-1280");
        long startNs = TimeUnit.SECONDS.toNanos(START.getEpochSecond());
        Map<Long, List<Results>> loop = demo(preset);
        BatchWriter writer = store.writer();
        for (int window = 0; window < DAY_WINDOWS; window++) {
            long shiftNs = (window - window % LOOP_WINDOWS) * PERIOD_NS;
            long endNs = startNs + (window + 1) * PERIOD_NS;
            boolean fine = window >= DAY_WINDOWS - FINE_WINDOWS || window % 6 == 3;
            for (Results results : loop.getOrDefault(endNs - shiftNs, List.of())) {
                Results.Builder shifted = shifted(results, shiftNs);
                writer.add((fine ? shifted : shifted.clearPorts().clearLinks().clearVoqs()).build());
            }
            for (Wiring.Device device : preset.wiring().devices()) {
                writer.add(
                        SCOPE,
                        new TargetStatus(
                                "benchmark",
                                endNs,
                                device.name(),
                                "gnmi",
                                TargetStatus.State.SYNCED,
                                endNs,
                                0L,
                                TargetStatus.Counts.NONE,
                                ""));
            }
            if (writer.isFull()) {
                writer.flush();
            }
        }
        writer.flush();
        store.rollUpAll();
        OperatorRecords.add(store, SCOPE, preset.wiring(), new TimeRange(startNs, startNs + DAY_WINDOWS * PERIOD_NS));
    }

    private static Map<Long, List<Results>> demo(Preset preset) {
        Map<Long, List<Results>> byWindowEnd = new HashMap<>();
        Scenario scenario = DemoScenario.of(preset)
                .withTelemetry(TelemetryQuality.CLEAN.withPeriod(PERIOD_NS))
                .withDuration(LOOP_WINDOWS * PERIOD_NS);
        try (VirtualRun run = new VirtualRun(scenario, START)) {
            Twin twin = new Twin(
                    SCOPE,
                    run.settings(),
                    results -> byWindowEnd
                            .computeIfAbsent(results.getWindowEndNs(), unused -> new ArrayList<>())
                            .add(results));
            for (Telemetry record = run.next(); record != null; record = run.next()) {
                twin.accept(record);
            }
        }
        return byWindowEnd;
    }

    private static Results.Builder shifted(Results results, long shiftNs) {
        Results.Builder shifted = results.toBuilder().setWindowEndNs(results.getWindowEndNs() + shiftNs);
        for (Incident.Builder incident : shifted.getIncidentsBuilderList()) {
            incident.setId(incident.getId() + "-" + shiftNs)
                    .setStartNs(incident.getStartNs() + shiftNs)
                    .setDetectedNs(incident.getDetectedNs() + shiftNs)
                    .setUpdatedNs(incident.getUpdatedNs() + shiftNs);
            if (incident.hasEndNs()) {
                incident.setEndNs(incident.getEndNs() + shiftNs);
            }
        }
        return shifted;
    }
}
