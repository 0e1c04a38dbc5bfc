package io.fabrictwin.emulator.cells;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fabrictwin.emulator.scenario.Ethernet;
import io.fabrictwin.emulator.scenario.Exchange;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.Workload;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.Transport;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** What must hold on any fabric, under any job. */
class ConservationTest {
    private static final String SEED = "20260101";

    @Property(tries = 120, seed = SEED)
    void aHealthyFabricDeliversEveryByteOnce(@ForAll long seed, @ForAll Transport transport, @ForAll Detail detail) {
        Scenario scenario = Runs.scenario(randomScenario(new Random(seed))).withTransport(transport);

        Outcome outcome = Simulation.of(scenario, detail).run();

        assertThat(outcome.deliveredBytes())
                .isEqualTo(outcome.sentBytes() - outcome.lostBytes())
                .isEqualTo(bytesOf(scenario));
        if (transport != Transport.ECMP_LOSSY && transport != Transport.UEC) {
            assertThat(outcome.cellsLost()).isZero();
            assertThat(outcome.lostBytes()).isZero();
        }
        if (transport == Transport.SCHEDULED || transport == Transport.ECMP) {
            assertThat(outcome.reorderedPackets()).isZero();
        }
    }

    @Property(tries = 120, seed = SEED)
    void underFaultsEveryByteIsDeliveredOrCountedLost(
            @ForAll long seed, @ForAll Transport transport, @ForAll Detail detail) {
        Random random = new Random(seed);
        Scenario scenario = Runs.scenario(randomScenario(random) + randomFaults(random) + randomEthernet(random))
                .withTransport(transport);

        Outcome outcome = Simulation.of(scenario, detail).run();

        assertThat(outcome.deliveredBytes()).isEqualTo(bytesOf(scenario));
        // Go-back-N may have sent again what had already arrived, and the run can end before those copies do.
        assertThat(outcome.sentBytes() - outcome.deliveredBytes() - outcome.lostBytes())
                .isBetween(0L, scenario.ethernet().recovery() == Ethernet.Recovery.GO_BACK_N ? outcome.lostBytes() : 0);
        if (transport == Transport.SCHEDULED) {
            assertThat(outcome.reorderedPackets()).isZero();
        }
    }

    @Property(tries = 150, seed = SEED)
    void pipelinedCollectivesFinishOnEveryDesignUnderFaults(
            @ForAll long seed, @ForAll Transport transport, @ForAll Workload workload) {
        Random random = new Random(seed);
        String healthy = """
     fabric: {leaves: 4, ports-per-leaf: 6}
     aggregation: %s
     jobs:
       - {workload: %s, size: %d, ranks: %d, placement: %s, iterations: 2, jitter: 5us,
          nccl: {gpus-per-host: %s, channels: %d, queue-pairs: %d, split-data: %s, algorithm: %s, chunk-bytes: %s}}
     """.formatted(
                        workload.reduces() && random.nextBoolean(),
                        workload.label(),
                        random.nextInt(1, 400_000),
                        6 * random.nextInt(1, 5),
                        oneOf(random, "spread", "rail", "packed", "random"),
                        oneOf(random, "1", "2", "3", "6"),
                        random.nextInt(1, 4),
                        random.nextInt(1, 4),
                        random.nextBoolean(),
                        oneOf(random, "ring", "tree"),
                        oneOf(random, "4096", "2MiB"));

        Outcome outcome = Simulation.of(
                        Runs.scenario(healthy + randomFaults(random) + randomEthernet(random))
                                .withTransport(transport),
                        Detail.CREDIT)
                .run();

        assertThat(outcome.jobs().get(0).iterations()).isEqualTo(2);
        assertThat(outcome.deliveredBytes()).isEqualTo(Runs.byCredit(healthy).sentBytes());
    }

    @Property(tries = 25, seed = SEED)
    void theCountersOfEveryDeviceBalance(@ForAll long seed, @ForAll Detail detail) {
        String yaml = randomScenario(new Random(seed));
        Topology topology = Runs.scenario(yaml).topology();

        Runs.Recorded run = Runs.Recorded.of(yaml, detail);

        for (int index = 0; index < topology.devices(); index++) {
            String device = topology.deviceName(index);
            long fromHosts = run.last(device, Kind.PORT, Metric.IN_BYTES).sum();
            long in = fromHosts + run.last(device, Kind.LINK, Metric.IN_BYTES).sum();
            long out = run.last(device, Kind.PORT, Metric.OUT_BYTES).sum()
                    + run.last(device, Kind.LINK, Metric.OUT_BYTES).sum();
            assertThat(out).as(device).isCloseTo(in, within((long) topology.endsOf(index).length));
            assertThat(run.last(device, Kind.VOQ, Metric.OUT_BYTES).sum()).isEqualTo(fromHosts);
            assertThat(run.last(device, Kind.VOQ, Metric.CREDIT_BYTES).sum()).isEqualTo(fromHosts);
        }
    }

    @Property(tries = 15, seed = SEED)
    void aRunRepeatsFromItsSeedWhetherOrNotItIsRecorded(@ForAll long seed, @ForAll Detail detail) {
        Random random = new Random(seed);
        String yaml = randomScenario(random) + randomFaults(random);

        Runs.Recorded first = Runs.Recorded.of(yaml, detail);

        assertThat(Runs.Recorded.of(yaml, detail)).isEqualTo(first);
        assertThat(Simulation.of(Runs.scenario(yaml), detail).run()).isEqualTo(first.outcome());
    }

    private static long bytesOf(Scenario scenario) {
        long bytes = 0;
        for (Job job : scenario.jobs()) {
            Exchange exchange =
                    new Exchange(scenario.topology(), job, job.steps().get(0), new Random(0));
            for (int rank = 0; rank < job.ranks(); rank++) {
                for (int flow = 0; flow < exchange.fanOut(rank); flow++) {
                    bytes += job.iterations() * exchange.rounds() * exchange.bytes(rank, flow);
                }
            }
        }
        return bytes;
    }

    private static String randomScenario(Random random) {
        return """
                seed: %d
                fabric: {%s leaves: %d, ports-per-leaf: %d, elements: 3, link-speed: %dG, remove-cables: [%s]}
                hardware: {packet-bytes: %s, credit-bytes: %s, packing: %s, pause-threshold-bytes: %s,
                           link-buffer-bytes: %s, credit-watchdog: 20ms}
                jobs:
                  - {workload: %s, size: %d, ranks: 4, placement: random, iterations: 2, jitter: 5us}
                  - {workload: all-to-all, size: %d, order: %s, hot-experts: 1, iterations: 1, class: 1}
                """.formatted(
                random.nextInt(),
                oneOf(random, "", "pods: 2, spines-per-plane: 2,"),
                random.nextInt(3, 6),
                random.nextInt(2, 5),
                random.nextInt(10, 100),
                oneOf(random, "", "ncp-0|fab-0", "ncp-1|fab-0, ncp-1|fab-1, ncp-2|fab-3"),
                oneOf(random, "300", "1500", "4096", "9000"),
                oneOf(random, "1024", "4096", "8191"),
                random.nextBoolean(),
                oneOf(random, "20kB", "1MB"),
                oneOf(random, "4kB", "256kB"),
                oneOf(random, Stream.of(Workload.values()).map(Workload::label).toArray(String[]::new)),
                random.nextInt(1, 300_000),
                random.nextInt(1, 300_000),
                oneOf(random, "interleaved", "rotating", "ascending"));
    }

    private static String randomFaults(Random random) {
        StringBuilder faults = new StringBuilder("faults:\n");
        for (int i = 0; i < 3; i++) {
            String fault = oneOf(
                    random,
                    "link-down, part: ncp-0|fab-4",
                    "link-down, part: ncp-1|eth-0",
                    "flap, part: ncp-1|fab-5, every: 30us, down: 10us",
                    "isolation, part: ncp-2|fab-4",
                    "decay, part: ncp-0|fab-5, rate: 0.05, over: 5us",
                    "silent-loss, part: ncf-1|fab-0, rate: 0.02",
                    "silent-loss, part: ncp-2|eth-0, rate: 0.01",
                    "reboot, part: ncf-2",
                    "reboot, part: ncp-0",
                    "slow-receiver, part: ncp-0|eth-1",
                    "stalled-receiver, part: ncp-2|eth-1");
            faults.append("  - {kind: %s, at: %dus, for: %s}%n"
                    .formatted(fault, random.nextInt(30), oneOf(random, "20us", "300us", "30ms")));
        }
        return faults.toString();
    }

    private static String randomEthernet(Random random) {
        return "ethernet: {%s uec-control: %s, trimming: %s, ecn: %s}%n"
                .formatted(
                        oneOf(random, "", "recovery: selective,", "recovery: go-back-n,"),
                        oneOf(random, "sender", "receiver", "both"),
                        random.nextBoolean(),
                        random.nextBoolean());
    }

    private static String oneOf(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
