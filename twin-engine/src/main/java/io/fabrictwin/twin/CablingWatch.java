package io.fabrictwin.twin;

import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.cabling.CablingCheck;
import io.fabrictwin.twin.cabling.CablingFinding;
import io.fabrictwin.twin.cabling.SeenWiring;
import io.fabrictwin.twin.incidents.Finding;
import io.fabrictwin.twin.time.Window;
import io.fabrictwin.twin.topology.Topology;
import java.util.List;
import java.util.function.Consumer;

/** Raises {@code miscabled} for each live cable that contradicts the plan. */
final class CablingWatch implements FabricAnalysis {
    private final CablingCheck check;
    private Topology checked = Topology.EMPTY;
    private List<Finding> wrong = List.of();

    CablingWatch(List<Cable> plan) {
        check = new CablingCheck(plan);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A topology is the same object until something in it changes.
    public void close(Window window, Topology topology, Results.Builder results, Consumer<Finding> findings) {
        if (topology != checked) {
            checked = topology;
            SeenWiring seen = new SeenWiring();
            for (Cable cable : topology.live().cables()) {
                seen.add(cable.a(), LinkWindow.State.UP, cable.b(), (double) cable.speedBps());
                seen.add(cable.b(), LinkWindow.State.UP, cable.a(), (double) cable.speedBps());
            }
            wrong = check.check(seen).findings().stream()
                    .filter(finding -> finding.kind().isMiscabled())
                    .map(CablingWatch::toFinding)
                    .toList();
        }
        wrong.forEach(findings);
    }

    private static Finding toFinding(CablingFinding finding) {
        String planned =
                finding.peer().isEmpty() ? "the plan does not list it" : "the plan joins it to " + finding.peer();
        return new Finding(
                IncidentKind.MISCABLED,
                finding.subject(),
                "",
                finding.subject() + " " + finding.detail(),
                List.of(planned),
                Impact.getDefaultInstance());
    }
}
