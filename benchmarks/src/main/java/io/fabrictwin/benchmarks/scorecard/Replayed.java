package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.schemas.recording.RecordingReader;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.Forecast;
import io.fabrictwin.schemas.wire.results.PortWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.schemas.wire.results.VoqWindow;
import io.fabrictwin.twin.RunTotals;
import io.fabrictwin.twin.Twin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** What the twin said about one recording. */
final class Replayed {
    private final RunTotals totals = new RunTotals();
    private final Map<String, List<VoqWindow>> voqs = new HashMap<>();
    private final Map<String, Figures> portP99Ns = new HashMap<>();
    private final List<Forecast> scoredForecasts = new ArrayList<>();

    private Replayed() {}

    static Replayed of(Path recording) throws IOException {
        Replayed replayed = new Replayed();
        try (RecordingReader reader = TruthCache.open(recording)) {
            Twin twin = new Twin(reader.info().scope(), reader.settings(), replayed::take);
            for (Telemetry next = reader.next(); next != null; next = reader.next()) {
                twin.accept(next);
            }
        }
        return replayed;
    }

    Estimate p99Ns() {
        return totals.latency().quantile(0.99);
    }

    List<Forecast> scoredForecasts() {
        return scoredForecasts;
    }

    /**
     * The median over the VOQs of the error in one figure's mean. A VOQ that the twin gave no value for counts as wholly
     * wrong; NaN where it gave none at all.
     */
    double voqError(Answers answers, Function<VoqWindow, Estimate> said, ToDoubleFunction<Answers.Queue> truth) {
        Figures errors = new Figures();
        boolean anyValue = false;
        for (Map.Entry<String, Answers.Queue> voq : answers.voqs().entrySet()) {
            double mean = voqs.getOrDefault(voq.getKey(), List.of()).stream()
                    .map(said)
                    .filter(Estimate::hasValue)
                    .mapToDouble(Estimate::getValue)
                    .average()
                    .orElse(0);
            anyValue |= mean > 0;
            errors.add(Math.abs(mean / truth.applyAsDouble(voq.getValue()) - 1));
        }
        return anyValue ? errors.median() : Double.NaN;
    }

    /** The median over the ports of the error in a typical window's p99; infinite for a port that has no value. */
    double portError(Answers answers) {
        Figures errors = new Figures();
        answers.portP99Ns().forEach((port, truth) -> {
            Figures said = portP99Ns.get(port);
            errors.add(said == null ? Double.POSITIVE_INFINITY : Math.abs(said.median() / truth - 1));
        });
        return errors.median();
    }

    private void take(Results results) {
        totals.accept(results);
        for (PortWindow port : results.getPortsList()) {
            if (port.getP99Ns().hasValue()) {
                portP99Ns
                        .computeIfAbsent(port.getDevice() + '|' + port.getPort(), unused -> new Figures())
                        .add(port.getP99Ns().getValue());
            }
        }
        for (VoqWindow voq : results.getVoqsList()) {
            VoqName name = new VoqName(voq.getEgressDevice(), voq.getEgressPort(), voq.getTrafficClass());
            voqs.computeIfAbsent(voq.getIngressDevice() + '|' + name, unused -> new ArrayList<>())
                    .add(voq);
        }
        results.getForecastsList().stream().filter(Forecast::hasActual).forEach(scoredForecasts::add);
    }
}
