package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.incidents.Finding;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.state.Note;
import io.fabrictwin.twin.time.Window;
import io.fabrictwin.twin.topology.Topology;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** In the third stage: the whole fabric's latency, and each leaf's demand. */
public final class FabricQueues {

    public FabricQueues(FabricSettings settings) {}

    /** Called for every window, with the receivers' notes in the order of their names. */
    public void mix(
            Window window, List<Note> notes, Topology topology, Results.Builder results, Consumer<Finding> findings) {}

    /** What a leaf asks of its fabric links during bursts, in the busier direction; null where that is not known. */
    public @Nullable Estimate burstDemandBps(String leaf) {
        return null;
    }

    public void save(Encoder out) {}

    public void restore(Decoder in) {}
}
