package io.fabrictwin.emulator.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.input.BadInputException;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScenarioFileTest {

    @Test
    void jobsTakeFreePortsAsTheirPlacementSays() {
        Scenario scenario = ScenarioFile.parse("s.yaml", """
                fabric: {leaves: 3, ports-per-leaf: 6}
                jobs:
                  - {workload: all-reduce, size: 1MB, ranks: 6}
                  - {workload: all-reduce, size: 1MB, ranks: 6, placement: rail}
                  - {workload: incast, size: 1MB, ports: [ncp-2|eth-5, ncp-0|eth-4]}
                  - {workload: all-to-all, size: 1MB, placement: packed}
                """);

        assertThat(scenario.jobs())
                .extracting(Job::ports)
                .containsExactly(
                        List.of(0, 6, 12, 1, 7, 13),
                        List.of(2, 3, 8, 9, 14, 15),
                        List.of(17, 4),
                        List.of(5, 10, 11, 16));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "rail; [0, 4, 1, 5, 2, 6, 3, 7, 8, 12]",
                "packed; [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]",
                "spread; [0, 1, 4, 5, 8, 9, 12, 13, 2, 3]"
            })
    void hostsOfSeveralGpusArePlacedWhole(String placement, String ports) {
        Scenario scenario = ScenarioFile.parse("s.yaml", """
     fabric: {leaves: 4}
     jobs: [{workload: all-reduce, size: 1MB, ranks: 10, placement: %s, nccl: {gpus-per-host: 2}}]
     """.formatted(placement));

        assertThat(scenario.jobs().get(0).ports()).hasToString(ports);
    }

    @Test
    void cablesCanBeMoved() {
        Topology topology = ScenarioFile.parse("s.yaml", """
                        fabric:
                          remove-cables: [ncp-0|fab-0]
                          add-cables: [{from: ncf-3|fab-99, to: ncp-0|fab-0, speed: 10G}]
                        """).topology();

        int end = topology.part("ncp-0|fab-0").index();
        assertThat(topology.endpoint(Topology.peerOf(end))).hasToString("ncf-3|fab-99");
        assertThat(topology.upEndsOf(0)).contains(end);
        assertThat(topology.linkSpeedBps(end)).isEqualTo(10_000_000_000L);
    }

    @Property(tries = 100, seed = "7")
    void aPermutationSendsToEveryRankOnceAndNeverToItself(
            @ForAll long seed, @ForAll @IntRange(min = 2, max = 32) int ranks) {
        Topology small = Preset.SMALL.topology();
        Step step = Step.of(Workload.PERMUTATION, 1, 0);
        Job job = Job.of("job", Placement.RANDOM.place(small, ranks, new BitSet(), seed), List.of(step), 1);

        Exchange exchange = new Exchange(small, job, step, new Random(0));

        assertThat(IntStream.range(0, ranks).map(rank -> exchange.target(rank, 0)))
                .doesNotHaveDuplicates();
        assertThat(IntStream.range(0, ranks)).noneMatch(rank -> exchange.target(rank, 0) == rank);
    }

    @Test
    void aFlapIsDownAtTheStartOfEachPeriod() {
        Fault flap = ScenarioFile.parse(
                        "s.yaml",
                        "faults: [{kind: flap, part: ncp-0|fab-0, at: 5ns, for: 12ns, every: 10ns, down: 3ns}]")
                .faults()
                .get(0);

        assertThat(LongStream.range(0, 30).filter(flap::downAt)).containsExactly(5L, 6L, 7L, 15L, 16L);
        assertThat(LongStream.iterate(0, flap::nextChangeNs).limit(6))
                .containsExactly(0L, 5L, 8L, 15L, 17L, Scenario.NEVER);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '"', textBlock = """
            version: 2 => version 1 only
            fabirc: small => did you mean 'fabric'
            fabric: ddc-128 => not one of the presets
            fabric: {pods: 2} => need a second stage
            fabric: {leaves: 4096, elements: 4096} => the limits are
            fabric: {add-cables: [{from: ncp-0|fab-8, to: ncp-1|fab-8}]} => join a leaf to an element
            fabric: {add-cables: [{from: ncp-0|fab-0, to: ncf-0|fab-99}]} => already has a cable
            jobs: [{workload: incast}] => the key 'size' is missing
            jobs: [{workload: incast, size: 0}] => between 1 byte and 1TiB
            jobs: [{workload: incast, size: 1MB, ranks: 33}] => needs 33 ports, and only 32
            jobs: [{workload: incast, size: 1MB, ports: [ncp-0|eth-0, ncp-0|eth-0]}] => not a free port
            faults: [{kind: reboot, part: ncp-0|fab-0}] => reboot cannot happen to the link
            faults: [{kind: link-down, part: ncp-9|fab-0}] => no device 'ncp-9'
            faults: [{kind: flap, part: ncp-0|fab-0, every: 1s, down: 2s}] => shorter than 'every'
            hardware: {pause-threshold-bytes: 100} => must each hold two packets
            telemetry: {period: 10ms} => 100ms or more
            jobs: [{workload: incast, size: 1MB, ranks: 6, nccl: {gpus-per-host: 4}}] => do not fill whole hosts of 4
            jobs: [{workload: all-to-all, size: 1MB, order: rotating, nccl: on}] => nccl takes no size-spread or order
            jobs: [{workload: incast, size: 1MB, nccl: {queue-pair: 2}}] => did you mean 'queue-pairs'
            ethernet: {recovery: gbn} => is not one of selective, go-back-n
            duration: 400d => the limit of 30 days
            """)
    void aMistakeIsRefusedWithItsLineAndCause(String yaml, String cause) {
        assertThatThrownBy(() -> ScenarioFile.parse("s.yaml", "seed: 1\n" + yaml))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("s.yaml:2: ")
                .hasMessageContaining(cause);
    }
}
