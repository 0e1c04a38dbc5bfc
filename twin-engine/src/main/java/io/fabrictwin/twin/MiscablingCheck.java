package io.fabrictwin.twin;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.PlannedCable;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.twin.cabling.CablingCheck;
import io.fabrictwin.twin.cabling.CablingFinding;
import io.fabrictwin.twin.cabling.SeenWiring;
import io.fabrictwin.twin.incidents.Finding;
import io.fabrictwin.twin.optics.FabricOptics;
import io.fabrictwin.twin.topology.Link;
import io.fabrictwin.twin.topology.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Raises {@code miscabled} for each live cable that contradicts the plan. */
final class MiscablingCheck {
    private final List<PlannedCable> plan;
    private Topology checked = Topology.EMPTY;
    private List<Cable> checkedHosts = List.of();
    private List<Finding> wrong = List.of();

    MiscablingCheck(List<PlannedCable> plan) {
        this.plan = plan;
    }

    @SuppressWarnings("ReferenceEquality") // A topology is the same object until something in it changes.
    void check(Topology topology, List<Link> links, FabricOptics optics, Consumer<Finding> findings) {
        List<Cable> hosts = new ArrayList<>();
        for (Link port : links) {
            Endpoint host = port.isOut() ? null : port.heardHost();
            if (host != null) {
                hosts.add(new Cable(port.subject(), host, port.speedBps()));
            }
        }
        if (topology != checked || !hosts.equals(checkedHosts)) {
            checked = topology;
            checkedHosts = hosts;
            SeenWiring seen = new SeenWiring();
            for (Cable cable : topology.live().cables()) {
                seen.add(cable.a(), LinkWindow.State.UP, cable.b(), (double) cable.speedBps());
                seen.add(cable.b(), LinkWindow.State.UP, cable.a(), (double) cable.speedBps());
            }
            hosts.forEach(cable -> seen.addPort(cable.a(), LinkWindow.State.UP, cable.b(), (double) cable.speedBps()));
            links.stream()
                    .flatMap(link -> link.ends().stream())
                    .forEach(end -> seen.known().add(end.endpoint(), optics.faceplate(end.endpoint())));
            wrong = CablingCheck.check(plan, seen).findings().stream()
                    .filter(finding -> finding.kind().isMiscabled())
                    .map(MiscablingCheck::toFinding)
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
