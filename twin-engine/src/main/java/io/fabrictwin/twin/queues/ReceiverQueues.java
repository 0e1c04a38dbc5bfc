package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.state.Note;
import io.fabrictwin.twin.time.Window;
import java.util.List;

/** In the second stage: the queues toward one device. */
public final class ReceiverQueues {

    public ReceiverQueues(String device, FabricSettings settings) {}

    /**
     * Called for each window in which the device has notes, which are in the order of their senders' names.
     *
     * @return a note for the third stage, or no bytes
     */
    public byte[] mirror(Window window, List<Note> notes, Results.Builder results) {
        return new byte[0];
    }

    public void save(Encoder out) {}

    public void restore(Decoder in) {}
}
