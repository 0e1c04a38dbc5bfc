package io.fabrictwin.analytics.kafka;

import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.pipeline.HostsBody;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a fabric's twin which host is on which port. The map goes through the log, so that a twin that reads the log again gives the same answers. */
public final class HostMapPublisher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HostMapPublisher.class);
    private static final Duration EVERY = Duration.ofSeconds(30);
    /** It is repeated for a twin that has lost its state. */
    private static final int REPEAT_ROUNDS = 20;

    private final KafkaCluster cluster;
    private final RunKey run;
    private final Supplier<Map<String, String>> hostByPort;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private Map<String, String> sent = Map.of();
    private int rounds;

    private HostMapPublisher(KafkaCluster cluster, Scope scope, Supplier<Map<String, String>> hostByPort) {
        this.cluster = cluster;
        this.run = new RunKey(scope, "");
        this.hostByPort = hostByPort;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A round that fails is logged, and tried again.
    public static HostMapPublisher start(KafkaCluster cluster, Scope live, Supplier<Map<String, String>> hostByPort) {
        HostMapPublisher publisher = new HostMapPublisher(cluster, live, hostByPort);
        publisher.timer.scheduleWithFixedDelay(publisher::publish, 0, EVERY.toSeconds(), TimeUnit.SECONDS);
        return publisher;
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    private void publish() {
        try {
            Map<String, String> map = hostByPort.get();
            if (map.equals(sent) && (map.isEmpty() || ++rounds % REPEAT_ROUNDS != 0)) {
                return;
            }
            byte[] envelope = Envelopes.of(run)
                    .setHosts(HostsBody.newBuilder().putAllHostByPort(map))
                    .build()
                    .toByteArray();
            try (Producer<String, byte[]> producer = new KafkaProducer<>(
                    cluster.producerProperties(), new StringSerializer(), new ByteArraySerializer())) {
                producer.send(new ProducerRecord<>(
                                cluster.name(Topic.TELEMETRY),
                                RunKey.partition(run.scope(), cluster.partitions()),
                                run.recordKey(),
                                envelope,
                                Envelopes.envelopeHeaders()))
                        .get();
            }
            sent = map;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | RuntimeException e) {
            LOG.debug("the map of hosts waits: {}", e.getMessage());
        }
    }
}
