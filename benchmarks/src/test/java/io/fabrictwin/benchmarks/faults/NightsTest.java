package io.fabrictwin.benchmarks.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabrictwin.benchmarks.faults.NightVerdict.Measure;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.FabricWindow.Health;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.load.RecordedLoad;
import io.fabrictwin.twin.whatif.Answer;
import io.fabrictwin.twin.whatif.Changes;
import io.fabrictwin.twin.whatif.WhatIf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A few of the scorecard's nights, and the wrong verdicts of four scripted ones. */
class NightsTest {
    private static final long SECOND = RandomFabric.SECOND;

    @ParameterizedTest
    @CsvSource({
        "SONIC, 3",
        "SONIC, 12",
        "SONIC, 167",
        "SONIC, 195",
        "EOS, 141",
        "EOS, 210",
        "SNMP, 170",
        "SNMP, 225",
        "EOS, 5",
        "EOS, 7",
        "EOS, 9",
        "EOS, 42",
        "EOS, 98",
        "SNMP, 2",
        "SNMP, 6",
        "SNMP, 7",
        "SNMP, 118",
        "SNMP, 1423",
        "SONIC, 1005"
    })
    void eachFaultPagesOnceAndHarmIsToldTruly(Night.Source source, long seed) {
        NightVerdict verdict = new NightVerdict(RandomNight.of(source, seed));
        assertThat(verdict.cases).containsKeys(Measure.HEALTH, Measure.ONE_PAGE);
        assertThat(verdict.allMistakes()).as(String.join("\n", verdict.story())).isEmpty();
    }

    @Test
    void jobsThatStartAndEndPageNobody() {
        OnCall seen = new OnCall(RandomNight.healthy(Night.Source.SNMP, 1, 1800 * SECOND));
        assertThat(seen.pages).isEmpty();
        assertThat(seen.statuses)
                .hasSizeGreaterThan(100)
                .allMatch(status -> status.window().getHealth() == Health.HEALTHY);
    }

    @Test
    void aDrainAfterACheckpointHasEndedIsAbsorbed() {
        OnCall seen = play("stale-demand.yaml", Night.Source.SONIC, 200);
        assertThat(seen.incidents.values())
                .filteredOn(incident -> incident.getKind() == IncidentKind.DEVICE_DOWN)
                .singleElement()
                .matches(down -> !IncidentType.everSlowed(down));
        assertThat(at(seen, 190).getHealth()).isEqualTo(Health.DEGRADED);
        assertThat(at(seen, 190).getWorstHeadroom().getValue()).isPositive();
    }

    @Test
    void whatIfGivesTheHeadroomThatStatusThenShows() throws IOException {
        OnCall seen = play("stale-demand.yaml", Night.Source.SONIC, 200);
        TelemetrySource before =
                night("stale-demand.yaml", Night.Source.SONIC, 135).open();
        Answer.Leaf worst = new WhatIf(RecordedLoad.read(before, before.settings(), done -> {}))
                .answer(new Changes(List.of(), List.of("ncf-2"), List.of(), 0, List.of(), 1))
                .worstLeaves()
                .get(0);
        assertThat(worst.baselineHeadroom())
                .isCloseTo(at(seen, 135).getWorstHeadroom().getValue(), within(0.01));
        assertThat(worst.headroom()).isCloseTo(at(seen, 190).getWorstHeadroom().getValue(), within(0.01));
    }

    @Test
    void snmpAloneShowsLostLinksAndAHostsReboot() {
        OnCall seen = play("night-snmp.yaml", Night.Source.SNMP, 260);
        assertThat(at(seen, 60).getHealth()).isEqualTo(Health.HEALTHY);
        assertThat(seen.pages)
                .extracting(
                        page -> page.delivery().kind() + " " + page.delivery().severity())
                .containsExactly(
                        "backpressure critical",
                        "telemetry_gap warning",
                        "slow_receiver critical",
                        "link_down critical");
    }

    private static FabricWindow at(OnCall seen, long second) {
        return seen.statuses.stream()
                .filter(status -> status.atNs() == second * SECOND)
                .findFirst()
                .orElseThrow()
                .window();
    }

    private static OnCall play(String name, Night.Source source, long seconds) {
        return new OnCall(night(name, source, seconds));
    }

    private static Night night(String name, Night.Source source, long seconds) {
        Path file = Path.of(System.getProperty("shared.dir", ""), "field/nights", name);
        assumeTrue(Files.exists(file), "the scenario is not part of the project, and is absent");
        VendorDialect voicing =
                new VendorDialect(source == Night.Source.SONIC ? Dialect.SONIC : Dialect.EOS, 5 * SECOND, false);
        return new Night(
                source,
                voicing,
                ScenarioFile.read(file).withTelemetry(voicing.telemetry(0)).withDuration(seconds * SECOND),
                List.of(),
                Map.of());
    }
}
