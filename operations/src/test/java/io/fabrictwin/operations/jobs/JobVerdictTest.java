package io.fabrictwin.operations.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.store.HostTable;
import io.fabrictwin.analytics.store.JobTable;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobVerdictTest {
    private static final List<String> PORTS = List.of("ncp-0|eth-0", "ncp-1|eth-0");
    private static final JobTable.Allocation JOB =
            new JobTable.Allocation("1", "", "", "RUNNING", 100, null, List.of("gpu-1"), PORTS);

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
    void aJobThatStartedAt100AndHasNoBaselineIsJudgedByWhatTouchedIt(
            IncidentKind kind, String subject, long detectedNs, Impact.Effect effect, JobVerdict.Answer expected) {
        assertThat(verdict(incident(kind, subject, detectedNs, effect)).answer())
                .isEqualTo(expected);
    }

    @Test
    void railsThatOnlyTheUsersMapJoinsAreOneHost() {
        JobVerdict verdict = verdict(PORTS.stream()
                .map(port -> incident(IncidentKind.LINK_DOWN, port, 150, Impact.Effect.SLOWED))
                .toArray(Incident[]::new));

        assertThat(verdict.cause()).isEqualTo(Cause.HOST);
        assertThat(verdict.reason()).contains("gpu-1");
    }

    private static JobVerdict verdict(Incident... incidents) {
        HostPorts map = new HostPorts(
                PORTS.stream()
                        .map(port -> new HostTable.Mapped(port, "gpu-1", ""))
                        .toList(),
                List.of(),
                List.of());
        JobHosts hosts = new JobHosts(SharedStore.store().hosts(SharedStore.newScope()), map, JOB, Map.of());
        return JobVerdict.of(
                new IncidentFindings(JOB, hosts, new Throughput(JOB, List.of()), null, List.of(incidents)).findings(),
                null,
                new JobVerdict.Coverage(1, 1, List.of(), true),
                Optional::empty,
                "");
    }

    private static Incident incident(IncidentKind kind, String subject, long detectedNs, Impact.Effect effect) {
        return Incident.newBuilder()
                .setKind(kind)
                .setSubject(subject)
                .setDetectedNs(detectedNs)
                .setImpact(Impact.newBuilder().setEffect(effect))
                .build();
    }
}
