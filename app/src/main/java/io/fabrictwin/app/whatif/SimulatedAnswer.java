package io.fabrictwin.app.whatif;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.twin.whatif.Answer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An answer whose times come from the cell engine.
 *
 * @param fastSlowdown what the fast model makes of the same change; null on another design, which it does not model
 */
public record SimulatedAnswer(
        @JsonUnwrapped Answer answer,
        String transport,
        boolean aggregation,
        @Nullable Estimate fastSlowdown) {

    /** What is asked, beyond the changes to the fabric. */
    public List<String> words() {
        return List.of("simulated on " + transport + (aggregation ? " with aggregation" : ""));
    }
}
