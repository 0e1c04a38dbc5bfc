package io.fabrictwin.benchmarks.faults;

import io.fabrictwin.emulator.topology.Part;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Kind;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an incident may call a part: in the wiring's names, or in a vendor's. */
record Subjects(Topology topology, @Nullable Voicing voicing) {

    /** A link goes by either end. */
    Set<String> of(Part part) {
        if (part.kind() == Kind.LINK) {
            return Set.of(endName(part.index()), endName(Topology.peerOf(part.index())));
        }
        if (part.kind() == Kind.DEVICE || voicing == null) {
            return Set.of(part.name());
        }
        int leaf = topology.leafOf(part.index());
        return Set.of(
                topology.deviceName(leaf) + "|" + voicing.name(Kind.PORT, part.index() - topology.firstPort(leaf)));
    }

    private String endName(int end) {
        if (voicing == null) {
            return topology.endpoint(end).toString();
        }
        int device = topology.peerDeviceOf(Topology.peerOf(end));
        int lane = Arrays.stream(topology.endsOf(device)).boxed().toList().indexOf(end);
        return topology.deviceName(device) + "|" + voicing.name(Kind.LINK, lane);
    }
}
