package io.fabrictwin.app.pipeline;

import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.input.UnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Is told what is left of a backlog, and gives up once that has not changed for a while. */
final class StallGuard implements LongConsumer {
    private final Duration patience;
    private final Supplier<List<String>> problems;
    private long lastLeft = -1;
    private long changedNs;

    StallGuard(Duration patience, Supplier<List<String>> problems) {
        this.patience = patience;
        this.problems = problems;
    }

    @Override
    public void accept(long left) {
        if (left != lastLeft) {
            lastLeft = left;
            changedNs = System.nanoTime();
        } else if (System.nanoTime() - changedNs > patience.toNanos()) {
            List<String> reasons = problems.get();
            throw new UnavailableException("nothing has been stored for " + Format.duration((double) patience.toNanos())
                    + ", and the rest waits in Kafka" + (reasons.isEmpty() ? "" : ": " + String.join("; ", reasons)));
        }
    }
}
