package io.fabrictwin.benchmarks.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.benchmarks.faults.VendorDialectRun;
import io.fabrictwin.collectors.prometheus.PrometheusSource;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.emulator.live.HostState;
import io.fabrictwin.emulator.serve.ExporterPage;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.operations.jobs.JobImport;
import io.fabrictwin.operations.jobs.JobReport;
import io.fabrictwin.operations.schedulers.JobListing;
import io.fabrictwin.operations.schedulers.ScheduledJob;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.twin.Twin;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A case, played through its dialect, its profile and the twin into the store. Its hosts' frames are held back. */
final class PlayedCase {
    private static final long SCRAPE_NS = 15 * JobCase.SECOND_NS;
    private static final String JOB = "slow";
    private static final PrometheusSource EXPORTER =
            PrometheusSource.read(YamlFile.parse("the scorecard", "scrape: http://localhost/metrics"));

    final JobCase played;
    private final Scope scope;
    private final List<Frame> hostFrames = new ArrayList<>();
    private final long startNs;

    PlayedCase(JobCase played, Scope scope, BatchWriter writer) {
        this.played = played;
        this.scope = scope;
        try (VendorDialectRun run = new VendorDialectRun(played.scenario(), played.dialect())) {
            startNs = run.startNs();
            Twin twin = new Twin(scope, run.settings(), writer::add);
            long scrapeNs = startNs;
            for (Telemetry record; (record = run.next()) != null; ) {
                writer.add(scope, record);
                twin.accept(record);
                for (; scrapeNs <= record.arrivalNs(); scrapeNs = record.arrivalNs() + SCRAPE_NS) {
                    scrape(run, record.arrivalNs());
                }
            }
        }
    }

    /** As a scheduler lists it: by its hosts, whose ports must have been learned from LLDP. */
    void addJob(Store store) {
        ScheduledJob job = new ScheduledJob(
                JOB,
                JOB,
                "",
                "RUNNING",
                Instant.EPOCH.plusNanos(startNs),
                null,
                played.scenario().topology().hosts().namesOn(played.ports()));
        JobImport.store(store, scope, null, new JobListing(List.of(job), 0, 0, false, List.of()), null);
    }

    void addHosts(BatchWriter writer) {
        hostFrames.forEach(frame -> writer.add(scope, frame));
    }

    /** The question begins up to 45 s before or after the slowdown does, as people remember it. */
    JobReport ask(Store store) {
        long errorNs = (Math.floorMod(played.scenario().seed(), 91) - 45) * JobCase.SECOND_NS;
        return JobReport.read(
                store,
                scope,
                JOB,
                null,
                new TimeRange(startNs + played.fromNs() + errorNs, startNs + played.toNs() + 30 * JobCase.SECOND_NS),
                TimeRange.ALL.toNs());
    }

    private void scrape(VendorDialectRun run, long nowNs) {
        for (int host = 0; host < played.scenario().topology().hosts().count(); host++) {
            HostState state = run.readHost(host);
            if (state != null) {
                String page = ExporterPage.of(state);
                byte[] served = (played.hasDcgm() ? page : page.replace("DCGM_", "absent_")).getBytes(UTF_8);
                for (Frame frame : EXPORTER.frames("", new ByteArrayInputStream(served), nowNs, new Tally())) {
                    hostFrames.add(new Frame("scorecard", nowNs, state.name(), frame.tables()));
                }
            }
        }
    }
}
