package io.fabrictwin.operations.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.store.JobTable.Allocation;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobsOfOneIdTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            ana, train, REQUEUED,       PT2M,    1
            ana, train, NODE_FAIL,      P3D,     1
            ana, train, PREEMPTED,      P20D,    1
            ana, old,   REQUEUED,       PT2M,    1
            ana, train, FAILED,         PT5M,    1
            '',  '',    '',             PT5H,    1
            bob, train, REQUEUED,       PT2M,    2
            ana, old,   COMPLETED,      PT2M,    2
            ana, train, COMPLETED,      PT5H,    2
            ana, train, UNKNOWN,        P20D,    2
            ana, train, CANCELLED by 7, P2D,     2
            ana, train, COMPLETED,      -PT1M,   2
            ana, train, REQUEUED,       P400D,   2
            '',  '',    '',             P400D,   2
            """)
    void aRequeueIsToldFromAnIdThatWasUsedAgain(String user, String name, String state, Duration gap, int jobs) {
        long endNs = Duration.ofHours(1).toNanos();
        Allocation earlier = new Allocation("7", name, user, state, 0, endNs, List.of(), List.of());
        Allocation later =
                new Allocation("7", "train", "ana", "RUNNING", endNs + gap.toNanos(), null, List.of(), List.of());

        assertThat(JobsOfOneId.split(List.of(earlier, later))).hasSize(jobs);
    }
}
