package io.fabrictwin.app.inputs;

import io.fabrictwin.analytics.kafka.TopicTail;
import io.fabrictwin.collectors.foreign.ForeignMessages;
import io.fabrictwin.collectors.session.Feed;
import io.fabrictwin.collectors.session.Session;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Reads a {@link TopicSource} on a thread of its own, and connects again for ever. */
final class TopicSession implements Session {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final int RETRY_SECONDS = 5;

    private final TopicSource source;
    private final Feed feed;
    private final ForeignMessages messages;
    private final CountDownLatch closed = new CountDownLatch(1);
    private TargetStatus.Counts reported = TargetStatus.Counts.NONE;

    private TopicSession(TopicSource source, Feed feed) {
        this.source = source;
        this.feed = feed;
        this.messages = new ForeignMessages(source.profile(), source.reorderWindow(), feed::send);
    }

    static TopicSession start(TopicSource source, Feed feed) {
        TopicSession session = new TopicSession(source, feed);
        Thread thread = new Thread(session::run, "input-" + feed.device());
        thread.setDaemon(true);
        thread.start();
        return session;
    }

    @Override
    public void close() {
        closed.countDown();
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
        try (TopicTail tail = new TopicTail(source.connection(), source.topic())) {
            long releasedNs = 0;
            while (closed.getCount() > 0) {
                tail.poll(POLL, (key, value) -> messages.accept(key, value, feed.nowNs()));
                // Releasing after every poll of a busy topic would cut a device's sample into many small frames.
                if (Math.abs(feed.nowNs() - releasedNs) >= POLL.toNanos()) {
                    releasedNs = feed.nowNs();
                    messages.release(releasedNs);
                    report();
                }
            }
        }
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
