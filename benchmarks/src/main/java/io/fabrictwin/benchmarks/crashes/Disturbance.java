package io.fabrictwin.benchmarks.crashes;

import io.fabrictwin.analytics.kafka.Pause;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Something that goes wrong with a deployment. */
enum Disturbance {
    ANALYTICS_KILLED("kill -9 of an analytics process, taken over by the other") {
        @Override
        void cause(Deployment deployment, Duration outage, Random random) {
            deployment
                    .analytics
                    .get(random.nextInt(deployment.analytics.size()))
                    .kill();
        }
    },
    BROKER_KILLED("kill -9 of the broker") {
        @Override
        void cause(Deployment deployment, Duration outage, Random random) {
            deployment.broker.kill();
            deployment.broker.start();
        }
    },
    CLICKHOUSE_KILLED("kill -9 of ClickHouse") {
        @Override
        void cause(Deployment deployment, Duration outage, Random random) {
            deployment.clickHouse().destroyForcibly();
        }
    },
    ALL_KILLED("kill -9 of all three, in any order and up to 2 s apart") {
        @Override
        void cause(Deployment deployment, Duration outage, Random random) throws IOException, InterruptedException {
            List<Disturbance> kills = new ArrayList<>(KILLS);
            Collections.shuffle(kills, random);
            for (Disturbance kill : kills) {
                kill.cause(deployment, outage, random);
                Pause.of(Duration.ofMillis(random.nextInt(2_000)));
            }
        }
    },
    CLICKHOUSE_AWAY("ClickHouse away") {
        /** Frozen and then killed, so that inserts under way are never answered. */
        @Override
        void cause(Deployment deployment, Duration outage, Random random) throws IOException, InterruptedException {
            ProcessHandle server = deployment.clickHouse();
            try {
                if (new ProcessBuilder("sh", "-c", "kill -STOP " + server.pid())
                                .start()
                                .waitFor()
                        != 0) {
                    throw new IOException("could not freeze ClickHouse");
                }
                Pause.of(outage);
            } finally {
                server.destroyForcibly();
            }
        }
    },
    CLICKHOUSE_REFUSING("ClickHouse refusing inserts with 'too many parts'") {
        /** One table only, so that batches fail half way. */
        @Override
        void cause(Deployment deployment, Duration outage, Random random) throws IOException, InterruptedException {
            deployment.administer("ALTER TABLE link_columns_data MODIFY SETTING max_parts_in_total = 0");
            Pause.of(outage);
            deployment.administer("ALTER TABLE link_columns_data RESET SETTING max_parts_in_total");
        }
    },
    KAFKA_AWAY("Kafka away") {
        @Override
        void cause(Deployment deployment, Duration outage, Random random) {
            deployment.broker.kill();
            Pause.of(outage);
            deployment.broker.start();
        }
    };

    static final List<Disturbance> KILLS = List.of(ANALYTICS_KILLED, BROKER_KILLED, CLICKHOUSE_KILLED);
    static final List<Disturbance> OUTAGES = List.of(CLICKHOUSE_AWAY, CLICKHOUSE_REFUSING, KAFKA_AWAY);

    final String label;

    Disturbance(String label) {
        this.label = label;
    }

    /** Returns once nothing stands in the way of recovery. */
    abstract void cause(Deployment deployment, Duration outage, Random random) throws IOException, InterruptedException;
}
