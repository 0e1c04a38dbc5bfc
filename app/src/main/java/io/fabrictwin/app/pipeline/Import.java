package io.fabrictwin.app.pipeline;

import io.fabrictwin.analytics.kafka.DeadLetters;
import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.TelemetryPublisher;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.schemas.input.UnavailableException;
import java.io.IOException;
import java.time.Duration;
import java.util.function.DoubleConsumer;

/** Sends checked recordings through a pipeline, and marks their run as whole once all of it is stored. */
public final class Import {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final long CHECK_EVERY_NS = Duration.ofSeconds(1).toNanos();
    /** The share of the progress that sending stands for. Storing keeps pace with it, and then needs the rest. */
    private static final double SENDING = 0.7;

    private final Pipeline pipeline;
    private final KafkaCluster cluster;
    private final DoubleConsumer progress;
    private long nextCheckNs = System.nanoTime();
    private long mostLeft = 1;
    private double done;

    /** The progress is told the share done, from 0 to 1, and may throw to give up. */
    public Import(Pipeline pipeline, DoubleConsumer progress) {
        this.pipeline = pipeline;
        this.cluster = pipeline.cluster();
        this.progress = progress;
    }

    public void store(ImportFiles files, StoredRun run) throws IOException {
        RunKey flow = RunKey.newAttempt(run.scope());
        long firstLetter = DeadLetters.end(cluster);
        try (TelemetryPublisher publisher = TelemetryPublisher.start(cluster, flow, files.settings())) {
            publisher.putHosts(files.hostByPort());
            files.readAgain(publisher::put, share -> advance(SENDING * share));
            publisher.flush();
        }
        pipeline.drain(PATIENCE, left -> {
            mostLeft = Math.max(mostLeft, left);
            advance(1 - (1 - SENDING) * left / mostLeft);
        });
        String refusal = DeadLetters.firstReason(cluster, flow, firstLetter);
        if (refusal != null) {
            throw new UnavailableException(files.names() + " is stored only in part: " + refusal);
        }
        if (files.values() > 0 && run.totals(TimeRange.ALL).windows() == 0) {
            throw new UnavailableException("the pipeline under kafka.topic-prefix "
                    + cluster.settings().topicPrefix() + " stored " + files.names()
                    + " in another ClickHouse: give ingest that pipeline's config");
        }
        run.markComplete(files.names());
    }

    private void advance(double share) {
        if (System.nanoTime() - nextCheckNs >= 0) {
            nextCheckNs = System.nanoTime() + CHECK_EVERY_NS;
            pipeline.check();
            // Joining a pipeline that runs elsewhere would move its partitions, twice.
            if (pipeline.counts().twin() == null && !cluster.hasMembers(cluster.twinGroup())) {
                pipeline.analyse();
            }
        }
        done = share > done ? share : done;
        progress.accept(done);
    }
}
