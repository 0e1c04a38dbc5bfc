package io.fabrictwin.benchmarks.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.schemas.incidents.Diagnosis;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.OpticWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.Twin;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An optic dims from the fourth minute to the twelfth. Its errors begin in the tenth. */
class DimmingOpticTest {
    private static final long MINUTE_NS = 60_000_000_000L;
    private static final long ERRORS_BEGIN_NS = 10 * MINUTE_NS;
    private static final String SCENARIO = """
            duration: 13m
            fabric: {leaves: 2, elements: 2, ports-per-leaf: 2, links-per-pair: 4}
            jobs: [{name: a, workload: all-reduce, size: 200MB, compute: 1s}]
            faults: [{kind: dim, part: '%s', at: 4m, over: 8m, rate: 1e-6}]
            """;

    private final List<Results> results = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({"SONIC, Ethernet4", "EOS, Ethernet2/1"})
    void aPortsOpticIsFoundThroughItsDialectBeforeItErrs(Dialect dialect, String port) throws IOException {
        VendorDialectRun run =
                new VendorDialectRun(scenario("ncp-1|eth-1"), new VendorDialect(dialect, 10_000_000_000L, true));

        play(run);

        List<OpticWindow> optics = results.stream()
                .flatMap(window -> window.getOpticsList().stream())
                .toList();
        assertThat(optics)
                .extracting(OpticWindow::getSerial)
                .filteredOn(serial -> serial.startsWith("EMU"))
                .hasSameSizeAs(optics);
        assertThat(incidents()).extracting(Incident::getSubject).containsOnly("ncp-1|" + port);
        assertOneStory(run.startNs(), IncidentKind.OPTIC_DEGRADED, IncidentKind.LINK_DEGRADED);
        assertThat(incidents().get(0).getSummary()).contains("receive power on lane 2", "below its limit of -7.9 dBm");
    }

    @Test
    void aFabricLinkThatDimsErrsAndIsIsolatedIsOneFault() throws IOException {
        VirtualRun run = new VirtualRun(
                ScenarioFile.parse("dim.yaml", SCENARIO.formatted("ncf-1|fab-2") + "telemetry: {period: 5s}"));

        play(run);

        assertOneStory(
                run.startNs(),
                IncidentKind.OPTIC_DEGRADED,
                IncidentKind.LINK_DEGRADED,
                IncidentKind.LINK_ISOLATED,
                IncidentKind.REDUNDANCY_LOST);
        assertThat(incidents().get(0).getEvidenceList())
                .last()
                .asString()
                .startsWith("Clean the connector at ncf-1|fab-2")
                .contains("the other end sends enough light");
    }

    private void assertOneStory(long startNs, IncidentKind... kinds) {
        assertThat(incidents()).extracting(Incident::getKind).containsExactly(kinds);
        assertThat(Diagnosis.of(incidents())).hasSize(1);
        assertThat(incidents().get(0).getDetectedNs() - startNs).isBetween(4 * MINUTE_NS, ERRORS_BEGIN_NS);
    }

    /** Each as it last stood, in the order in which they were raised. */
    private List<Incident> incidents() {
        Map<String, Incident> byId = new LinkedHashMap<>();
        results.forEach(window -> window.getIncidentsList().forEach(incident -> byId.put(incident.getId(), incident)));
        return List.copyOf(byId.values());
    }

    private static Scenario scenario(String part) {
        return ScenarioFile.parse("dim.yaml", SCENARIO.formatted(part));
    }

    private void play(TelemetrySource source) throws IOException {
        Twin twin = new Twin(new Scope("test", "dim"), source.settings(), results::add);
        for (Telemetry next = source.next(); next != null; next = source.next()) {
            twin.accept(next);
        }
    }
}
