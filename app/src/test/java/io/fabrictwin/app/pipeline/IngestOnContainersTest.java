package io.fabrictwin.app.pipeline;

import java.io.IOException;
import java.util.UUID;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.junit.jupiter.Container;
import org.testcontainers.junit.jupiter.Testcontainers;
import org.testcontainers.kafka.KafkaContainer;

/** The same tests, on the images that {@code deploy/} pins. */
@Testcontainers(disabledWithoutDocker = true)
class IngestOnContainersTest extends IngestTest {
    private static final int HTTP_PORT = 8123;
    private static final String PASSWORD = UUID.randomUUID().toString();

    @Container
    private static final KafkaContainer KAFKA = new KafkaContainer("apache/kafka:4.4.0");

    @Container
    private static final GenericContainer<?> CLICKHOUSE = new GenericContainer<>("clickhouse/clickhouse-server:26.8")
            .withEnv("CLICKHOUSE_USER", "twin")
            .withEnv("CLICKHOUSE_PASSWORD", PASSWORD)
            .withExposedPorts(HTTP_PORT)
            .waitingFor(Wait.forHttp("/ping"));

    @Override
    TestSite site(int partitions, String moreConfig) throws IOException {
        String clickHouse = "{url: 'http://%s:%d', username: twin, password: %s}"
                .formatted(CLICKHOUSE.getHost(), CLICKHOUSE.getMappedPort(HTTP_PORT), PASSWORD);
        return TestSite.on(KAFKA.getBootstrapServers(), clickHouse, folder, partitions, moreConfig);
    }
}
