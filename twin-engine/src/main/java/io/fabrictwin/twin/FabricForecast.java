package io.fabrictwin.twin;

import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.forecast.Forecaster;
import io.fabrictwin.twin.incidents.Finding;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.time.Window;
import io.fabrictwin.twin.topology.Topology;
import java.util.function.Consumer;

/** The whole fabric's forecast, as an analysis of the third stage. */
final class FabricForecast implements FabricAnalysis {
    private final Forecaster forecaster = Forecaster.ofFabric();

    @Override
    public void close(Window window, Topology topology, Results.Builder results, Consumer<Finding> findings) {
        forecaster.close(window, results);
    }

    @Override
    public void save(Encoder out) {
        forecaster.save(out);
    }

    @Override
    public void restore(Decoder in) {
        forecaster.restore(in);
    }
}
