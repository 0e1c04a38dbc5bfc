package io.fabrictwin.emulator.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class VirtualRunTest {
    private static final long SECOND = 1_000_000_000L;

    @ParameterizedTest
    @EnumSource(Preset.class)
    void everyDeviceOfEveryPresetCarriesTheDemosTraffic(Preset preset) {
        Scenario scenario = DemoScenario.of(preset).withDuration(SECOND);
        Set<String> busy = new HashSet<>();
        VirtualRun run = new VirtualRun(scenario);
        for (Telemetry record = run.next(); record != null; record = run.next()) {
            if (record instanceof Frame frame) {
                Readings links = frame.readings(Kind.LINK);
                if (links.rows() > 0 && links.number(0, Metric.IN_CELLS) > 0) {
                    busy.add(frame.device());
                }
            }
        }

        assertThat(busy).hasSize(scenario.topology().devices());
        assertThat(run.faults())
                .filteredOn(fault -> fault.atNs() < 90 * SECOND)
                .extracting(Fault::type)
                .containsExactly(Fault.Type.LINK_DOWN, Fault.Type.REBOOT);
    }

    @Test
    void aRunIsRepeatableAndItsTicksKeepTheirPromise() {
        Scenario scenario = ScenarioFile.parse("test", """
                fabric: small
                duration: 5s
                jobs: [{workload: all-to-all, size: 100MB, compute: 20ms, jitter: 5ms}]
                telemetry: {synchronised: false, jitter: 100ms, clock-skew: 3s, loss: 0.1}
                """);
        List<Telemetry> records = readAll(scenario);

        assertThat(records).isEqualTo(readAll(scenario)).isNotEqualTo(readAll(scenario.withSeed(2)));
        assertThat(records).extracting(Telemetry::arrivalNs).isSorted();
        assertThat(records.get(0)).isInstanceOf(Tick.class);
        assertThat(((Tick) records.get(records.size() - 1)).type()).isEqualTo(Tick.Type.END);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "fabric: small, transport: ecmp; only the scheduled transport",
                "jobs: [{workload: all-to-all, size: 1GB, order: ascending}]; ascending order",
                "fabric: ddc-4608, jobs: [{steps: [A2A, A2A, A2A, A2A]}]; VOQs busy",
                "fabric: small, jobs: [{ranks: 2, workload: incast, size: 1}]; collectives a second",
                "fabric: small, faults: [{kind: flap, part: 'ncp-0|fab-0', every: 1ms}]; at most every 10ms"
            })
    void whatItCannotRunIsRefusedWithTheCause(String keys, String cause) {
        String yaml = "{duration: 1s, " + keys.replace("A2A", "{workload: all-to-all, size: 1GB}") + "}";

        assertThatThrownBy(() -> new VirtualRun(ScenarioFile.parse("test", yaml)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    private static List<Telemetry> readAll(Scenario scenario) {
        List<Telemetry> records = new ArrayList<>();
        VirtualRun run = new VirtualRun(scenario);
        for (Telemetry record = run.next(); record != null; record = run.next()) {
            records.add(record);
        }
        return records;
    }
}
