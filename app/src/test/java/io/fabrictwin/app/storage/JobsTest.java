package io.fabrictwin.app.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.store.Jobs;
import io.fabrictwin.analytics.store.StoredJob;
import io.fabrictwin.analytics.store.TimeRange;
import io.fabrictwin.schemas.catalogue.Endpoint;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobsTest {
    private final Jobs jobs = SharedStore.store().jobs(SharedStore.newScope().fabric());

    @Test
    void importingAJobAgainReplacesThatAttemptAlone() {
        StoredJob first = job(0, "REQUEUED", 100, 200L);
        StoredJob ended = job(1, "COMPLETED", 300, 400L);
        jobs.put(List.of(first, job(1, "RUNNING", 300, null)));
        assertThat(jobs.during(TimeRange.since(1000))).containsExactly(job(1, "RUNNING", 300, null));

        jobs.put(List.of(ended));

        assertThat(jobs.withId("88'12")).containsExactly(first, ended);
        assertThat(jobs.during(new TimeRange(250, 1000))).containsExactly(ended);
        assertThat(jobs.withId("8812")).isEmpty();
    }

    private static StoredJob job(int attempt, String state, long startNs, Long endNs) {
        return new StoredJob(
                "88'12",
                attempt,
                "train",
                "u1",
                state,
                startNs,
                endNs,
                List.of("gpu-001"),
                List.of(new Endpoint("ncp-0", "eth-0")));
    }
}
