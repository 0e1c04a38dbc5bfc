package io.fabrictwin.analytics.kafka;

import io.fabrictwin.schemas.input.Text;
import java.nio.charset.StandardCharsets;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** A dead letter is the record's own bytes, with headers that say where it was found and what is wrong with it. */
public final class DeadLetters {
    private static final int REASON_CHARS = 500;

    private DeadLetters() {}

    public static Headers headers(String topic, int partition, long offset, String reason) {
        String line = Text.printable(reason.substring(0, Math.min(reason.length(), REASON_CHARS)));
        return new RecordHeaders()
                .add("source", (topic + "/" + partition + "/" + offset).getBytes(StandardCharsets.UTF_8))
                .add("reason", line.getBytes(StandardCharsets.UTF_8));
    }
}
