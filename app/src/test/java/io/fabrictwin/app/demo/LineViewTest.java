package io.fabrictwin.app.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class LineViewTest {
    @Test
    void aLineSaysItsDatasAgeAndStaleDataIsNeverHealthy() {
        StringWriter out = new StringWriter();
        LineView view = new LineView(new PrintWriter(out));
        Windowed<FabricWindow> window = new Windowed<>(
                0,
                1_000_000_000L,
                FabricWindow.newBuilder().setHealth(FabricWindow.Health.HEALTHY).build());

        for (int ageS : new int[] {2, 3, 120}) {
            view.show(new Scene(
                    "small",
                    Duration.ZERO,
                    window,
                    ageS * 1_000_000_000L,
                    Estimate.getDefaultInstance(),
                    1,
                    null,
                    List.of(),
                    List.of()));
        }

        assertThat(out.toString().lines())
                .map(line -> line.replaceFirst(": .*", ""))
                .containsExactly("0:00  healthy, data 2 s old", "0:00  unknown, data 2 min old");
    }
}
