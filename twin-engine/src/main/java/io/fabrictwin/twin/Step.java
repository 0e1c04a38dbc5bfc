package io.fabrictwin.twin;

import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;

/** The work of one partition of a stage. The same records always give the same output. */
interface Step {

    /** Returns how many windows the record closed. */
    int accept(byte[] record, Stage.Output output);

    /** How many windows it holds that another partition has yet to close. */
    default int waitingWindows() {
        return 0;
    }

    void save(Encoder out);

    void restore(Decoder in);
}
