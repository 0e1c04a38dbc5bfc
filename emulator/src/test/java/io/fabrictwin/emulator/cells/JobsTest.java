package io.fabrictwin.emulator.cells;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.emulator.truth.TruthWindow;
import io.fabrictwin.schemas.input.Quantities;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobsTest {

    @Test
    void aSlowerFabricDelaysTheNextBurst() {
        String job = "duration: 4ms\njobs: [{workload: permutation, size: 2MB, compute: 40us}]\n";
        String half = "faults: [{kind: device-down, part: ncf-0}, {kind: device-down, part: ncf-1}]";

        assertThat(Runs.byCredit(job).jobs().get(0).iterations()).isEqualTo(4000 / (40 + 164));
        assertThat(Runs.byCredit(job + half).jobs().get(0).iterations()).isEqualTo(4000 / (40 + 284));
    }

    @Test
    void oneStragglerHoldsUpTheWholeRing() {
        String job = "jobs: [{workload: all-reduce, size: 1MB, iterations: 4, stragglers: {chance: %s, delay: 1ms}}]";

        long delayNs = Runs.byCredit(job.formatted(0.2)).completionNs()
                - Runs.byCredit(job.formatted(0)).completionNs();

        assertThat(delayNs).isCloseTo(4_000_000, withinPercentage(2));
    }

    @Test
    void trafficWithinALeafMakesNoCells() {
        Outcome outcome =
                Runs.byCell("jobs: [{workload: all-to-all, size: 1MB, ranks: 4, placement: packed, iterations: 1}]");

        assertThat(outcome.deliveredBytes()).isEqualTo(3_000_000);
        assertThat(outcome.cells()).isZero();
    }

    @Test
    void packingSavesTheCellThatAPacketSpillsInto() {
        String yaml =
                "hardware: {packet-bytes: 260, packing: %s}\njobs: [{workload: incast, size: 260kB, iterations: 1}]";

        assertThat(Runs.byCell(yaml.formatted("off")).cells()).isEqualTo(28 * 2000);
        assertThat(Runs.byCell(yaml.formatted("on")).cells()).isLessThan(28 * 1100);
    }

    @Test
    void theTruthObeysLittlesLaw() {
        Runs.Recorded run = Runs.Recorded.of("jobs: [{workload: incast, size: 900kB, iterations: 1}]", Detail.CREDIT);
        TruthWindow second = run.truth().get(0);

        double meanDepthBytes = second.voqs().stream()
                .mapToDouble(TruthWindow.VoqTruth::meanDepthBytes)
                .sum();
        double bytesPerNs = second.voqs().stream()
                        .mapToDouble(TruthWindow.VoqTruth::creditBps)
                        .sum()
                / 8e9;

        assertThat(meanDepthBytes / bytesPerNs).isCloseTo(second.latency().meanNs(), withinPercentage(1));
    }

    @ParameterizedTest
    @CsvSource({"ddc-1280, 20kB", "ddc-4608, 4kB", "ddc-32k, 1kB"})
    void theLargePresetsRun(String preset, String size) {
        String yaml = "fabric: %s\njobs: [{workload: permutation, size: %s, iterations: 1}]".formatted(preset, size);

        assertThat(Runs.byCell(yaml).deliveredBytes())
                .isEqualTo(Preset.named(preset).topology().ports() * Quantities.bytes(size));
    }
}
