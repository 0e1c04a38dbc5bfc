package io.fabrictwin.twin;

import io.fabrictwin.schemas.fabric.FabricSettings;
import java.util.List;

/** The analyses that the third stage runs, in order. */
final class Analyses {
    private Analyses() {}

    static List<FabricAnalysis> all(FabricSettings settings) {
        return settings.plan().isEmpty()
                ? List.of(new FabricForecast())
                : List.of(new FabricForecast(), new CablingWatch(settings.plan()));
    }
}
