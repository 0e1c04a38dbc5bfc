package io.fabrictwin.benchmarks.crashes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

class FaultSuiteTest {

    @Test
    void killsAndRefusalsChangeNothingThatIsStored(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder)
            throws Exception {
        List<Disturbance> plan = List.of(
                Disturbance.CLICKHOUSE_REFUSING,
                Disturbance.CLICKHOUSE_KILLED,
                Disturbance.BROKER_KILLED,
                Disturbance.ANALYTICS_KILLED);
        FaultSuite.Outcome outcome;
        try (Deployment deployment = Deployment.start(folder)) {
            outcome = new FaultSuite(deployment, 1, new PrintWriter(Writer.nullWriter()))
                    .run(plan, Duration.ofSeconds(3));
        }

        assertThat(outcome.comparisons())
                .filteredOn(comparison -> !comparison.isSame())
                .isEmpty();
        assertThat(outcome.comparisons())
                .filteredOn(comparison -> comparison.rows() > 0)
                .extracting(Audit.Comparison::table)
                .contains("voq_readings", "link_windows", "link_minutes", "incident_versions", "the results topic");
        assertThat(outcome.deadLetters()).isEqualTo(plan.size());
        assertThat(outcome.orphanedIncidents())
                .isNotEmpty()
                .allMatch(incident -> incident.getKind() == IncidentKind.TELEMETRY_GAP);
    }
}
