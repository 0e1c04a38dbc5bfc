package io.fabrictwin.operations.upgrade;

import io.fabrictwin.operations.maintenance.ListedWindow;
import io.fabrictwin.twin.whatif.Answer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether a window's parts are back, and the next wave is safe to drain.
 *
 * @param parts those of the window, and of the waves before it
 * @param next null where no wave is left
 * @param drain the what-if of the next wave; null until all is back
 */
public record GateAnswer(
        Outcome outcome,
        String reason,
        List<PartReturn> parts,
        @Nullable ListedWindow next,
        @Nullable Answer drain) {
    /** What the gate says. */
    public enum Outcome {
        /** All is back, and the next wave, if there is one, is safe. */
        GO,
        /** Something is not back yet, or the data cannot say. */
        WAIT,
        /** All is back, but the next wave cannot be called safe. */
        STOP
    }
}
