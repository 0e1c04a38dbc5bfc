package io.fabrictwin.analytics.streams;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;

class StrideTest {
    private static final long NOW_MS = 1_000_000_000;

    private final Stride here = new Stride(2);

    @Test
    void aPartitionWaitsUntilOneInAnotherProcessHasCaughtUp() {
        here.sent(0, 60_000, new RecordHeaders(), NOW_MS);
        here.received(sentElsewhere(1, 10_000), NOW_MS);
        assertThat(here.isAhead(0, NOW_MS)).isTrue();
        assertThat(here.isAhead(1, NOW_MS)).isFalse();

        here.received(sentElsewhere(1, 59_000), NOW_MS);
        assertThat(here.isAhead(0, NOW_MS)).isFalse();
    }

    @Test
    void aPartitionThatStandsStillIsNotWaitedForLong() {
        here.sent(0, 60_000, new RecordHeaders(), NOW_MS);
        here.sent(1, 10_000, new RecordHeaders(), NOW_MS);

        assertThat(here.isAhead(0, NOW_MS + 10_000)).isFalse();
    }

    private static Headers sentElsewhere(int partition, long loggedMs) {
        Headers headers = new RecordHeaders();
        new Stride(2).sent(partition, loggedMs, headers, NOW_MS);
        return headers;
    }
}
