package io.fabrictwin.twin;

import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.incidents.Finding;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.time.Window;
import io.fabrictwin.twin.topology.Topology;
import java.util.function.Consumer;

/** Work that the third stage does on the whole fabric, once a window. */
public interface FabricAnalysis {

    /**
     * Reads the fabric's results so far, which hold its latency and its devices, and may add to them.
     *
     * @param topology the same object for as long as nothing in it changes
     * @param findings takes all that is wrong in this window; a finding that lasts becomes an incident
     */
    void close(Window window, Topology topology, Results.Builder results, Consumer<Finding> findings);

    default void save(Encoder out) {}

    default void restore(Decoder in) {}
}
