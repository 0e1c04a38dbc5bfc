package io.fabrictwin.analytics.streams;

import io.fabrictwin.analytics.kafka.Backlog;
import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.KafkaFailure;
import io.fabrictwin.analytics.kafka.Pause;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.Topic;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.Twin;
import io.fabrictwin.twin.topology.KnownFabric;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes over a Kafka that 0.1.0 used, once. That release spread a fabric over all partitions, so what it had not worked
 * cannot go to one task. The sink stores it instead, and a twin here replays it from the store, in order.
 */
public final class TopicUpgrade {
    private static final Logger LOG = LoggerFactory.getLogger(TopicUpgrade.class);
    private static final List<String> RETIRED = List.of(
            "receivers", "summaries", "twin-devices-changelog", "twin-receivers-changelog", "twin-fabric-changelog");

    private TopicUpgrade() {}

    /**
     * Does nothing on other topics. A sink must be running. If it is cut short, the next start goes on.
     *
     * @param settings completes those that the store holds of a run
     * @param waiting is told often how much is left of the present step, and may throw to give up
     */
    public static void run(
            KafkaCluster cluster,
            Store store,
            BiFunction<Scope, FabricSettings, FabricSettings> settings,
            LongConsumer waiting) {
        if (retired(cluster).isEmpty()) {
            return;
        }
        LOG.info("taking over the topics of 0.1.0");
        long deadlineNs =
                System.nanoTime() + 2 * cluster.settings().takeoverAfter().toNanos();
        while (cluster.hasMembers(cluster.twinGroup())) {
            if (retired(cluster).isEmpty()) {
                return;
            }
            if (System.nanoTime() - deadlineNs > 0) {
                throw new UnavailableException(
                        "analytics of 0.1.0 still run on these topics: stop them all, and start this one again");
            }
            Pause.of(Duration.ofSeconds(1));
        }
        Backlog backlog = new Backlog(cluster);
        backlog.awaitStored(Topic.RESULTS, waiting);
        Map<TopicPartition, Long> stored = backlog.awaitStored(Topic.TELEMETRY, waiting);
        store.runsAheadOfTheTwin().forEach(scope -> catchUp(cluster, store.run(scope), settings));
        List<String> retired = retired(cluster);
        if (!retired.isEmpty()) {
            cluster.moveGroup(cluster.twinGroup(), stored);
            try {
                cluster.deleteTopics(retired);
            } catch (UnavailableException e) {
                LOG.info("these topics are no longer used, and may be deleted: {}", retired);
            }
        }
    }

    /** The topics of 0.1.0; none once a twin of this release has started. */
    private static List<String> retired(KafkaCluster cluster) {
        Set<String> names = cluster.topicNames();
        return names.contains(TwinTopology.changelog(cluster))
                ? List.of()
                : RETIRED.stream()
                        .map(suffix -> cluster.settings().topicPrefix() + "." + suffix)
                        .filter(names::contains)
                        .toList();
    }

    private static void catchUp(
            KafkaCluster cluster, StoredRun run, BiFunction<Scope, FabricSettings, FabricSettings> settings) {
        KnownFabric known = run.known();
        int partition = RunKey.partition(run.scope(), cluster.partitions());
        Deque<Future<?>> sent = new ArrayDeque<>();
        try (TelemetrySource source = run.telemetryAfter(known.asOfNs());
                Producer<String, byte[]> producer = new KafkaProducer<>(
                        cluster.producerProperties(), new StringSerializer(), new ByteArraySerializer())) {
            Twin twin = new Twin(
                    run.scope(),
                    settings.apply(run.scope(), FabricSettings.DEFAULT.over(source.settings())),
                    known,
                    results -> {
                        for (Results part : results.getWindowEndNs() > known.asOfNs()
                                ? ResultRecords.of(results)
                                : List.<Results>of()) {
                            sent.add(producer.send(new ProducerRecord<>(
                                    cluster.name(Topic.RESULTS),
                                    partition,
                                    ResultRecords.key(part),
                                    part.toByteArray())));
                        }
                    });
            for (Telemetry record = source.next(); record != null; record = source.next()) {
                twin.accept(record);
                while (!sent.isEmpty() && sent.element().isDone()) {
                    KafkaFailure.await(cluster.address(), sent.remove());
                }
            }
            sent.forEach(answer -> KafkaFailure.await(cluster.address(), answer));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
