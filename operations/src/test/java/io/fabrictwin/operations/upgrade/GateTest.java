package io.fabrictwin.operations.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.fabrictwin.analytics.store.HostTable;
import io.fabrictwin.analytics.store.actions.Signature;
import io.fabrictwin.analytics.store.actions.StoredWindow;
import io.fabrictwin.analytics.testing.PlayedScenario;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.operations.maintenance.MaintenanceSchedule;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An upgrade on a virtual clock. The first wave comes back whole, and the second without one of its links. */
class GateTest {
    private static final PlayedScenario FABRIC = new PlayedScenario("""
      fabric: small
      telemetry: {period: 1s}
      jobs: [{name: ring, workload: all-reduce, size: 400MB, compute: 150ms, ranks: 16}]
      faults:
        - {kind: reboot, part: ncf-0, at: 25s, for: 10s}
        - {kind: reboot, part: ncf-1, at: 75s, for: 10s}
        - {kind: link-down, part: ncp-2|fab-3, at: 80s}
        - {kind: link-down, part: ncp-0|eth-0, at: 115s}
      """, 1000).playUntil(125);

    private final MaintenanceSchedule schedule = new MaintenanceSchedule(SharedStore.store(), FABRIC.scope);
    private final Gate gate = new Gate(SharedStore.store(), FABRIC.scope, new Gate.Terms(Duration.ofSeconds(15), true));

    @Test
    void aWavePassesOnlyOnceItWentDownCameBackWholeAndSettled() {
        String plan = plan(List.of(List.of("ncf-0"), List.of("ncf-1"), List.of("ncf-2")));

        assertThat(ask(plan, 20)).isEqualTo("GO: wave 1 is safe to drain");
        assertThat(ask(plan + "-1", 22)).isEqualTo("WAIT: ncf-0 has not been seen to go down yet");
        assertThat(ask(plan + "-1", 32)).startsWith("WAIT: ncf-0 is ");
        assertThat(ask(plan + "-1", 45)).startsWith("WAIT: ncf-0 has been steady for");
        assertThat(ask(plan + "-1", 70)).isEqualTo("GO: all is back, and wave 2 is safe to drain");
        assertThat(ask(plan + "-2", 110)).startsWith("WAIT: ncf-1 has 15 links up, of the 16 that it had");
        assertThat(ask(plan + "-1", 500)).startsWith("WAIT: the data ends at");
    }

    @Test
    void aWaveThatIsNotSafeStopsTheUpgradeAndAGoMovesTheWindows() {
        String unsafe = plan(List.of(List.of("ncf-0"), List.of("ncf-0", "ncf-1", "ncf-2", "ncf-3")));
        String safe = plan(List.of(List.of("ncf-0"), List.of("ncf-1"), List.of("ncf-2")));
        Signature ana = new Signature("ana", FABRIC.at(70));

        assertThat(gate.advance(unsafe + "-1", ana).outcome()).isEqualTo(GateAnswer.Outcome.STOP);
        gate.advance(safe + "-1", ana);

        assertThat(schedule.find(unsafe))
                .extracting(StoredWindow::end)
                .containsExactly(FABRIC.at(620), FABRIC.at(1220));
        assertThat(schedule.find(safe))
                .extracting(StoredWindow::from, StoredWindow::end)
                .containsExactly(
                        tuple(FABRIC.at(20), FABRIC.at(70)),
                        tuple(FABRIC.at(70), FABRIC.at(670)),
                        tuple(FABRIC.at(670), FABRIC.at(1270)));
    }

    @Test
    void aPlanThatWasCancelledStopsAtItsNextGate() {
        String plan = plan(List.of(List.of("ncf-0"), List.of("ncf-1")));

        schedule.end(plan, new Signature("bob", FABRIC.at(60)));

        assertThat(ask(plan + "-1", 70)).isEqualTo("STOP: wave 2 was ended by bob");
    }

    @Test
    void anOutageLongBeforeAWaveIsNotItsRestart() {
        String plan = schedule.addPlan(
                        List.of(List.of("ncf-0")),
                        FABRIC.at(65),
                        FABRIC.at(75),
                        "",
                        new Signature("ana", FABRIC.at(10)))
                .get(0)
                .window()
                .plan();

        assertThat(ask(plan + "-1", 70)).isEqualTo("WAIT: ncf-0 has not been seen to go down yet");
    }

    @Test
    void theLastGateWaitsTooWhileTheFabricIsImpaired() {
        String window = window("ncp-7|fab-7");

        assertThat(ask(window, 90)).isEqualTo("GO: all is back, and no wave is left");
        assertThat(ask(window, 125)).startsWith("WAIT: the fabric is impaired");
    }

    @Test
    void aCableOrAHostIsBackOnceAllItsEndsAreUp() {
        SharedStore.store()
                .hosts(FABRIC.scope)
                .replaceMap(List.of(
                        new HostTable.Mapped("ncp-0|eth-0", "gpu-7", ""),
                        new HostTable.Mapped("ncp-1|eth-0", "gpu-7", "")));

        assertThat(ask(window("ncf-1|fab-5"), 110))
                .isEqualTo("WAIT: ncf-1|fab-5 has not been up for 15 s, and 1 more not back");
        assertThat(gate.check(window("gpu-7"), FABRIC.at(110)).parts())
                .containsExactly(
                        new PartReturn("ncp-0|eth-0", true, "is up"), new PartReturn("ncp-1|eth-0", true, "is up"));
    }

    private String ask(String id, int second) {
        GateAnswer answer = gate.check(id, FABRIC.at(second));
        return answer.outcome() + ": " + answer.reason();
    }

    private String plan(List<List<String>> waves) {
        return schedule.addPlan(waves, FABRIC.at(20), FABRIC.at(620), "", new Signature("ana", FABRIC.at(20)))
                .get(0)
                .window()
                .plan();
    }

    private String window(String part) {
        return schedule.add(List.of(part), FABRIC.at(70), FABRIC.at(620), "", new Signature("ana", FABRIC.at(70)))
                .window()
                .id();
    }
}
