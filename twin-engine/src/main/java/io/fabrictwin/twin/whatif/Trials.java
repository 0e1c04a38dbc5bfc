package io.fabrictwin.twin.whatif;

import io.fabrictwin.twin.load.Phase;
import io.fabrictwin.twin.load.RecordedLoad;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The recorded load, ready to be tried on fabrics that differ from the present one. */
final class Trials {
    final Fabric present;
    final List<PhaseModel> phases = new ArrayList<>();
    final List<String> doubts;
    /** The jobs that what is down already has cut apart. No change can make them worse. */
    final Set<JobModel> stranded = new HashSet<>();
    /** The leaves that have a working link at present. */
    final Set<String> connected = new LinkedHashSet<>();

    private final Set<String> busyLeaves = new TreeSet<>();

    Trials(RecordedLoad load) {
        present = Fabric.of(load.topology());
        present.leaves().stream()
                .filter(leaf -> present.capacity().uplinkBps(leaf) > 0)
                .forEach(connected::add);
        load.phases().stream()
                .flatMap(phase -> phase.jobs().stream())
                .flatMap(job -> job.leaves().stream())
                .filter(share -> share.upBps() > 0 || share.downBps() > 0)
                .forEach(share -> busyLeaves.add(share.leaf()));
        CutCapacities now = new CutCapacities(present, busyLeaves);
        boolean unexplained = false;
        for (Phase phase : load.phases()) {
            boolean unchanged = phase.topology().equals(load.topology());
            Fabric then = unchanged ? present : Fabric.of(phase.topology());
            PhaseModel model = new PhaseModel(phase, then, unchanged ? now : new CutCapacities(then, busyLeaves), load);
            phases.add(model);
            PhaseLoad atPresent = unchanged ? model.recorded : new PhaseLoad(model, model.capacities(now));
            unexplained |=
                    model.jobs.stream().anyMatch(job -> model.recorded.of(job).cut());
            model.jobs.stream().filter(job -> atPresent.of(job).cut()).forEach(stranded::add);
        }
        doubts = new ArrayList<>(load.doubts());
        // A leaf that has just died can still be in the first samples after it.
        if (unexplained && present.down().isEmpty()) {
            doubts.add("traffic flows between leaves that no known link joins");
        }
    }

    boolean hasStranded() {
        return !stranded.isEmpty();
    }

    /** @throws BadInputException where a part is not in the fabric */
    Trial with(Changes changes) {
        Fabric fabric = present.with(changes);
        return new Trial(this, fabric, new CutCapacities(fabric, busyLeaves), changes.load());
    }
}
