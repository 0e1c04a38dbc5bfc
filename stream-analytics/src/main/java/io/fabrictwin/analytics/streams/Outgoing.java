package io.fabrictwin.analytics.streams;

import io.fabrictwin.schemas.topics.Topic;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** A record on its way to one partition of a topic. */
@SuppressWarnings("ArrayRecordComponent") // The bytes are handed on, and never compared.
record Outgoing(Topic topic, int partition, String key, byte[] value, Headers headers) {

    Outgoing(Topic topic, int partition, String key, byte[] value) {
        this(topic, partition, key, value, new RecordHeaders());
    }
}
