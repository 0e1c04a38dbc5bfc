package io.fabrictwin.analytics.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.streams.errors.StreamsException;
import org.junit.jupiter.api.Test;

class KafkaFailureTest {

    @Test
    void aBrokenTransactionMayPassAndARefusalOrOurOwnFailureMayNot() {
        assertThat(KafkaFailure.mayPass(new StreamsException(new KafkaException("can no longer retry"))))
                .isTrue();
        assertThat(KafkaFailure.mayPass(new StreamsException(new TopicAuthorizationException("no"))))
                .isFalse();
        assertThat(KafkaFailure.mayPass(new StreamsException(new IllegalStateException("unreadable state"))))
                .isFalse();
    }
}
