package io.fabrictwin.analytics.kafka;

import io.fabrictwin.analytics.testing.Topics;
import io.fabrictwin.analytics.testing.Waiting;
import org.junit.jupiter.api.Test;

class ElectionTest {
    @Test
    void eachFabricHasOneSenderAndAnotherTakesOverWhenItLeaves() {
        try (KafkaCluster cluster = Topics.create(2);
                Election other = Election.join(cluster, cluster.alertsGroup("b"));
                Election first = Election.join(cluster, cluster.alertsGroup("a"));
                Election second = Election.join(cluster, cluster.alertsGroup("a"))) {
            Waiting.await("one winner for each", () -> other.isWon() && first.isWon() != second.isWon());

            Election winner = first.isWon() ? first : second;
            winner.close();

            Waiting.await("the takeover", () -> !winner.isWon() && first.isWon() != second.isWon());
        }
    }
}
