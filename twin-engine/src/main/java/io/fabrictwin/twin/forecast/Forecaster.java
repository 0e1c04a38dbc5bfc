package io.fabrictwin.twin.forecast;

import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.time.Window;

/** Forecasts the p99 latency and the packet rate of one leaf, or of the whole fabric. */
public final class Forecaster {
    private final String device;
    private final ScoredSeries p99;
    private final ScoredSeries packetRate;

    private Forecaster(String device, int horizons) {
        this.device = device;
        this.p99 = new ScoredSeries(device, "p99_ns", horizons);
        this.packetRate = new ScoredSeries(device, "packets_per_s", horizons);
    }

    /** Looks three windows ahead. */
    public static Forecaster ofFabric() {
        return new Forecaster("", 3);
    }

    /** Looks one window ahead. */
    public static Forecaster ofLeaf(String device) {
        return new Forecaster(device, 1);
    }

    /** Reads the latency that the results hold, and adds new forecasts and the scores of those that are due. */
    public void close(Window window, Results.Builder results) {
        LatencyWindow latency = results.getLatenciesList().stream()
                .filter(candidate -> candidate.getDevice().equals(device))
                .findFirst()
                .orElse(LatencyWindow.getDefaultInstance());
        p99.close(window, latency.getP99Ns(), results::addForecasts);
        packetRate.close(window, packetRate(latency, window), results::addForecasts);
    }

    public void save(Encoder out) {
        p99.save(out);
        packetRate.save(out);
    }

    public void restore(Decoder in) {
        p99.restore(in);
        packetRate.restore(in);
    }

    private static Estimate packetRate(LatencyWindow latency, Window window) {
        double packets = 0;
        for (int i = 0; i < latency.getLow().getPacketsCount(); i++) {
            packets += latency.getLow().getPackets(i);
        }
        double rate = packets / window.seconds();
        return latency.hasLow() ? Estimates.of(rate, rate, rate, Basis.INFERRED) : Estimate.getDefaultInstance();
    }
}
