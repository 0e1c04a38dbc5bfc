package io.fabrictwin.analytics.streams;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.TelemetryEntry;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.Twin;
import io.fabrictwin.twin.topology.KnownFabric;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class SnapshotTest {
    private static final RunKey RUN = new RunKey(new Scope("saved", "test"), "1");
    private static final String EVENTFUL = """
        fabric: small
        telemetry: {period: 1s}
        jobs:
          - {name: ring, workload: all-reduce, size: 400MB, compute: 150ms}
        faults:
          - {kind: link-down, part: 'ncp-3|fab-2', at: 8s, for: 9s}
          - {kind: reboot, part: ncf-1, at: 20s, for: 8s}
          - {kind: isolation, part: 'ncp-1|fab-0', at: 33s}
          - {kind: dim, part: 'ncp-5|fab-1', at: 5s, over: 80s}
          - {kind: telemetry-outage, part: ncp-6, at: 12s, for: 10s}
        """;

    @Test
    void aTwinThatIsSavedAndRestoredAtAnyRecordGivesTheSameResults() {
        List<Results> expected = new ArrayList<>();
        List<Results> actual = new ArrayList<>();
        SplittableRandom random = new SplittableRandom(1);
        try (VirtualRun source =
                new VirtualRun(ScenarioFile.parse("test", EVENTFUL).withDuration(45_000_000_000L))) {
            Twin whole = new Twin(RUN.scope(), source.settings(), expected::add);
            RunState state = new RunState(RUN.scope(), source.settings(), KnownFabric.NOTHING);
            for (Telemetry record = source.next(); record != null; record = source.next()) {
                whole.accept(record);
                state.accept(new TelemetryEntry(RUN, record, null, 0, 0), into(actual));
                state = random.nextInt(16) == 0 ? Snapshot.of(state).read() : state;
            }
        }
        assertThat(expected.stream().flatMap(results -> results.getIncidentsList().stream()))
                .extracting(Incident::getKind)
                .contains(
                        IncidentKind.LINK_DOWN,
                        IncidentKind.DEVICE_DOWN,
                        IncidentKind.TELEMETRY_GAP,
                        IncidentKind.OPTIC_DEGRADED);
        assertThat(actual).hasSameSizeAs(expected);
        for (int i = 0; i < expected.size(); i++) {
            assertThat(actual.get(i)).isEqualTo(expected.get(i));
        }
    }

    @Test
    void theSnapshotOfABuildWithOtherFieldsIsNotRead() {
        Snapshot saved = Snapshot.of(new RunState(RUN.scope(), null, KnownFabric.NOTHING));
        assertThat(saved.read()).isNotNull();
        assertThat(new Snapshot(saved.classes(), saved.layout() + 1, saved.bytes()).read())
                .isNull();
        assertThat(new Snapshot(List.of("io.fabrictwin.twin.Retired"), saved.layout(), saved.bytes()).read())
                .isNull();
    }

    private static RunState.Output into(List<Results> list) {
        return new RunState.Output() {
            @Override
            public void results(Results results) {
                list.add(results);
            }

            @Override
            public void timeout(Tick tick) {
                throw new AssertionError(tick);
            }
        };
    }
}
