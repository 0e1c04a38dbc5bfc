package io.fabrictwin.app.inputs;

import io.fabrictwin.analytics.kafka.TopicTail;
import io.fabrictwin.collectors.importers.ForeignMessages;
import io.fabrictwin.collectors.session.SampleSink;
import io.fabrictwin.collectors.session.Session;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads a {@link TopicSource} on a thread of its own, and connects again for ever. */
final class TopicSession implements Session {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final int RETRY_SECONDS = 5;
    private static final Duration STOP_LIMIT = Duration.ofSeconds(5);

    /** A place is kept this long after its records were let go, by when our own Kafka has their frames. */
    private static final Duration KEPT_AFTER = Duration.ofSeconds(5);

    private final TopicSource source;
    private final SampleSink feed;
    private final ForeignMessages messages;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread thread = new Thread(this::run, "input");
    private TargetStatus.Counts reported = TargetStatus.Counts.NONE;

    private TopicSession(TopicSource source, SampleSink feed) {
        this.source = source;
        this.feed = feed;
        this.messages = new ForeignMessages(source.profile(), source.reorderWindow(), feed::send);
    }

    static TopicSession start(TopicSource source, SampleSink feed) {
        TopicSession session = new TopicSession(source, feed);
        session.thread.setDaemon(true);
        session.thread.start();
        return session;
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            thread.join(STOP_LIMIT.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try {
            do {
                try {
                    follow();
                } catch (RuntimeException e) {
                    messages.drain();
                    feed.disconnected(
                            e instanceof UnavailableException ? String.valueOf(e.getMessage()) : e.toString());
                }
            } while (!closed.await(RETRY_SECONDS, TimeUnit.SECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void follow() {
        try (TopicTail tail = new TopicTail(source.connection(), source.topic(), source.group())) {
            long releasedNs = 0;
            tail.poll(Duration.ZERO, this::accept);
            TopicTail.Place place = tail.place();
            long keepNs = System.nanoTime();
            while (closed.getCount() > 0) {
                if (System.nanoTime() - keepNs >= 0) {
                    messages.release(feed.nowNs());
                    tail.keep(place);
                    place = tail.place();
                    keepNs = System.nanoTime()
                            + source.reorderWindow().plus(KEPT_AFTER).toNanos();
                }

                tail.poll(POLL, this::accept);
                // Releasing after every poll of a busy topic would cut a device's sample into many small frames.
                if (Math.abs(feed.nowNs() - releasedNs) >= POLL.toNanos()) {
                    releasedNs = feed.nowNs();
                    messages.release(releasedNs);
                    report();
                }
            }
            messages.drain();
            tail.keep(tail.place());
        }
    }

    private void accept(byte @Nullable [] key, byte[] value) {
        messages.accept(key, value, feed.nowNs());
    }

    private void report() {
        TargetStatus.Counts counts = messages.tally().counts();
        feed.tally().mapped(counts.mappedValues() - reported.mappedValues());
        feed.tally().unmapped(counts.unmappedValues() - reported.unmappedValues());
        List<String> examples = messages.tally().badExamples();
        for (long bad = reported.badValues(); bad < counts.badValues(); bad++) {
            feed.tally().bad(examples.get(0));
        }
        reported = counts;
        feed.synced();
    }
}
