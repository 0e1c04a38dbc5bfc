package io.fabrictwin.benchmarks.scorecard;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.fabrictwin.emulator.cells.Detail;
import io.fabrictwin.emulator.cells.Simulation;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.sampling.Sampler;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.emulator.scenario.TelemetryQuality;
import io.fabrictwin.emulator.truth.JobOutcome;
import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.emulator.truth.TruthWindow;
import io.fabrictwin.formats.recording.RecordingInfo;
import io.fabrictwin.formats.recording.RecordingReader;
import io.fabrictwin.formats.recording.RecordingWriter;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Runs the cell engine once for each trial, and keeps what it gave. Files are named by a hash of the scenario and of how
 * the engine behaves on a sample, and appear whole, so that processes can share a folder.
 */
final class TruthCache {
    private static final int VERSION = 3;
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final String SAMPLE = """
            jobs: [{workload: all-to-all, size: 500kB, hot-experts: 2, iterations: 2, jitter: 10us}]
            background: {load: 0.1}
            hardware: {pause-threshold-bytes: 100kB}
            faults: [{kind: link-down, part: ncp-1|fab-0, at: 20us}, {kind: slow-receiver, part: ncp-2|eth-0}]
            """;

    private final Path folder;
    private final String engine;

    private interface Content {
        void writeTo(Path file) throws IOException;
    }

    TruthCache(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        engine = VERSION + " "
                + Simulation.of(ScenarioFile.parse("sample", SAMPLE), Detail.CREDIT)
                        .run();
    }

    Answers answers(Trial trial) throws IOException {
        Path file = file(trial, "", ".json");
        keep(file, partial -> JSON.writeValue(partial.toFile(), simulate(trial)));
        return JSON.readValue(file.toFile(), Answers.class);
    }

    /** The trial's telemetry, with nothing above the tier. */
    Path recording(Trial trial, TelemetryQuality.Tier tier) throws IOException {
        Path richest = richestRecording(trial);
        if (!Files.exists(richest)) {
            simulate(trial);
        }
        Path file = file(trial, "", "." + tier.label() + ".ftr");
        keep(file, partial -> {
            Sampler filter = new Sampler(TelemetryQuality.CLEAN.withTier(tier), 0, 0);
            try (RecordingReader reader = open(richest);
                    RecordingWriter writer = RecordingWriter.start(Files.newOutputStream(partial), reader.info())) {
                for (Telemetry next = reader.next(); next != null; next = reader.next()) {
                    Telemetry kept = next instanceof Frame frame ? filter.degrade(frame) : next;
                    if (kept != null) {
                        writer.write(kept);
                    }
                }
                writer.finish();
            }
        });
        return file;
    }

    /** The trial's telemetry as a vendor's boxes give it and its collector reads it. It is not kept, since those change. */
    Replayed replayed(Trial trial, Dialect dialect) throws IOException {
        List<Telemetry> telemetry = new ArrayList<>();
        Path scratch = Files.createTempDirectory(folder, "dialect-");
        try (RecordingReader reader = open(recording(trial, TelemetryQuality.Tier.WATERMARKS))) {
            for (Telemetry next = reader.next(); next != null; next = reader.next()) {
                telemetry.add(next);
            }
            return Replayed.of(
                    reader.settings(),
                    ThroughDialect.read(dialect, trial.scenario().topology(), telemetry, scratch));
        } finally {
            MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    /** Runs the same iterations again without those parts, and returns how much slower the worst-hit job's were. */
    double slowdown(Trial trial, List<String> failed) throws IOException {
        Path file = file(trial, failed.toString(), ".slowdown.json");
        keep(file, partial -> {
            Scenario scenario = trial.scenario();
            List<Answers.Work> before = answers(trial).jobs();
            List<Job> jobs = IntStream.range(0, before.size())
                    .mapToObj(job -> scenario.jobs()
                            .get(job)
                            .withIterations(before.get(job).iterations()))
                    .toList();
            List<Fault> faults = failed.stream()
                    .map(part -> Fault.failed(scenario.topology().part(part)))
                    .toList();
            Scenario changed = scenario.withJobs(jobs).withFaults(faults).withDuration(Scenario.NEVER);
            List<JobOutcome> after = Simulation.of(changed, Detail.CREDIT).run().jobs();
            double worst = IntStream.range(0, before.size())
                    .mapToDouble(job -> Answers.Work.of(after.get(job)).collectivesNs()
                            / before.get(job).collectivesNs())
                    .max()
                    .orElseThrow();
            JSON.writeValue(partial.toFile(), worst);
        });
        return JSON.readValue(file.toFile(), Double.class);
    }

    static RecordingReader open(Path recording) throws IOException {
        return RecordingReader.open(recording.toString(), new BufferedInputStream(Files.newInputStream(recording)), 0);
    }

    private Answers simulate(Trial trial) throws IOException {
        Scenario scenario = trial.scenario();
        Simulation simulation = Simulation.of(scenario, Detail.CREDIT);
        List<Telemetry> telemetry = new ArrayList<>();
        List<TruthWindow> windows = new ArrayList<>();
        Outcome outcome = simulation.record(telemetry::add, windows::add, done -> {});
        keep(file(trial, "", ".yaml"), partial -> Files.writeString(partial, trial.yaml()));
        keep(richestRecording(trial), partial -> {
            RecordingInfo info = new RecordingInfo(
                    new Scope(Scope.DEFAULT_FABRIC, "scorecard"), trial.name(), trial.told(simulation.settings()));
            try (RecordingWriter writer = RecordingWriter.start(Files.newOutputStream(partial), info)) {
                for (Telemetry item : telemetry) {
                    writer.write(item);
                }
                writer.finish();
            }
        });
        return Answers.of(scenario, Objects.requireNonNull(simulation.settings().baseLatencyNs()), outcome, windows);
    }

    private Path richestRecording(Trial trial) {
        return file(trial, "", "." + TelemetryQuality.Tier.WATERMARKS.label() + ".ftr");
    }

    private Path file(Trial trial, String change, String ending) {
        String hash = Hashing.sha256()
                .hashString(engine + trial.yaml() + change, StandardCharsets.UTF_8)
                .toString();
        return folder.resolve(trial.name() + "-" + hash.substring(0, 10) + ending);
    }

    private void keep(Path file, Content content) throws IOException {
        if (Files.exists(file)) {
            return;
        }
        Path partial = Files.createTempFile(folder, "partial-", "");
        try {
            content.writeTo(partial);
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }
}
