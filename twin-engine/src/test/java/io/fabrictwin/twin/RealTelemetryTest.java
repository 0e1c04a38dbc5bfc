package io.fabrictwin.twin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabrictwin.formats.table.SampleTable;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Cisco IOS XR routers in a Clos lab, in which one link was shut. */
class RealTelemetryTest {

    @Test
    void theLinkThatWasShutIsTheOnlyIncident() throws IOException {
        Path table = Path.of(System.getProperty("shared.dir", ""), "cases/real/clos-link-down/samples.csv.gz");
        assumeTrue(Files.exists(table), "the recording is not part of the project, and is absent");
        FabricSettings ecmp = new FabricSettings(Transport.ECMP, null, null, List.of());
        RunTotals one = new RunTotals();
        Twin twin = new Twin(ToyFabric.SCOPE, ecmp, one);
        try (TelemetrySource source = SampleTable.open(table)) {
            for (Telemetry record = source.next(); record != null; record = source.next()) {
                twin.accept(record);
            }
        }

        assertThat(one.devices()).isEqualTo(6);
        assertThat(one.incidents()).singleElement().satisfies(incident -> {
            assertThat(incident.getKind()).isEqualTo(IncidentKind.LINK_DOWN);
            assertThat(incident.getSubject()).isEqualTo("leaf4|HundredGigE0/0/0/4");
            assertThat(Instant.ofEpochSecond(0, incident.getDetectedNs()))
                    .isBetween("2020-01-22T17:41:20Z", "2020-01-22T17:41:50Z");
        });
    }
}
