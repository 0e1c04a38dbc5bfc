package io.fabrictwin.app.whatif;

import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.twin.whatif.Answer;
import io.fabrictwin.twin.whatif.Changes;
import io.fabrictwin.twin.whatif.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The recorded jobs on several designs, each against the design and the fabric that they were recorded on.
 *
 * @param recordedOn today's transport
 * @param baseline its latency, simulated like the others
 */
public record DesignComparison(
        String recordedOn,
        Changes changes,
        List<Design> designs,
        Answer.Latency baseline,
        List<String> doubts,
        List<String> notes,
        Answer.Data data) {

    /**
     * One design's figures, which are those of an {@link Answer}.
     *
     * @param refused why it cannot carry the jobs, which leaves its figures unknown; else null
     */
    public record Design(
            String transport,
            boolean aggregation,
            @Nullable String refused,
            Verdict verdict,
            Estimate slowdown,
            Estimate iterationSlowdown,
            Answer.Latency latency,
            List<Answer.Job> jobs) {
        String name() {
            return transport + (aggregation ? " with aggregation" : "");
        }
    }
}
