package io.fabrictwin.collectors.snmp;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.input.Secret;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.snmp4j.mp.MPv3;

class DispatchersTest {
    @Test
    void messageIdsArePositiveAtEveryHourOfTheDay() {
        Credentials user = Credentials.read(
                YamlFile.parse("test", "{username: twin, auth-password: auth-words, priv-password: priv-words}"),
                new Credentials.Community(new Secret("public")));
        for (int hour = 0; hour < 24; hour++) {
            Instant now = Instant.parse("2026-01-01T00:00:00Z").plus(Duration.ofHours(hour));
            MPv3 v3 = (MPv3) Dispatchers.of(user, now).getMessageProcessingModel(MPv3.ID);

            assertThat(v3.getNextMessageID()).as("at %s", now).isPositive();
        }
    }
}
