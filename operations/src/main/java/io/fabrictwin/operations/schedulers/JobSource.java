package io.fabrictwin.operations.schedulers;

import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.UnavailableException;
import java.io.IOException;
import java.time.Duration;

/** A scheduler that can be asked for its jobs. */
public interface JobSource {
    /**
     * All that run now, and those that ended within the time, as far as it still knows them.
     *
     * @throws UnavailableException where it does not answer
     * @throws BadInputException where its answer cannot be read
     */
    JobListing list(Duration lookBack) throws IOException;
}
