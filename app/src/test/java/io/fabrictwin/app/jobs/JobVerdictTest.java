package io.fabrictwin.app.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobVerdictTest {
    @ParameterizedTest
    @CsvSource({
        "LINK_FLAP, ncp-0|eth-0, 150, UNKNOWN, YES",
        "LINK_FLAP, ncp-0|eth-0, 50, UNKNOWN, CANNOT_TELL",
        "LINK_DOWN, ncp-0|eth-0, 50, UNKNOWN, YES",
        "LINK_DOWN, ncp-0|fab-0, 150, ABSORBED, NO",
        "LINK_DOWN, ncp-0|fab-0, 150, UNKNOWN, CANNOT_TELL",
        "DEVICE_DOWN, ncf-1, 150, SLOWED, YES",
        "DEVICE_DOWN, ncf-1, 50, SLOWED, CANNOT_TELL",
        "DEVICE_DOWN, ncp-0, 50, SLOWED, YES",
        "SLOW_RECEIVER, ncp-0|eth-0, 150, SLOWED, NO",
        "SLOW_RECEIVER, ncp-5|eth-0, 150, SLOWED, YES"
    })
    void aJobThatStartedAt100IsJudgedByWhatTouchedIt(
            IncidentKind kind, String subject, long detectedNs, Impact.Effect effect, JobVerdict.Answer expected) {
        Incident incident = Incident.newBuilder()
                .setKind(kind)
                .setSubject(subject)
                .setDetectedNs(detectedNs)
                .setImpact(Impact.newBuilder().setEffect(effect))
                .build();

        JobVerdict verdict = JobVerdict.of(
                Set.of("ncp-0|eth-0", "ncp-1|eth-0"),
                100,
                List.of(incident),
                new JobVerdict.Coverage(1, 1, List.of(), true));

        assertThat(verdict.answer()).isEqualTo(expected);
    }
}
