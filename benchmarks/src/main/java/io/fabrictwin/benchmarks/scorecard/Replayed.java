package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.formats.recording.RecordingReader;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Scope;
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
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** What the twin said about one recording. */
final class Replayed {
    private final RunTotals totals = new RunTotals();
    private final List<VoqWindow> voqs = new ArrayList<>();
    private final List<PortWindow> ports = new ArrayList<>();
    private final Map<String, NavigableSet<String>> portNames = new HashMap<>();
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

    static Replayed of(FabricSettings settings, List<Telemetry> telemetry) {
        Replayed replayed = new Replayed();
        telemetry.forEach(new Twin(new Scope(Scope.DEFAULT_FABRIC, "scorecard"), settings, replayed::take)::accept);
        return replayed;
    }

    double coveredShare() {
        return totals.latency().coveredShare();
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
        Map<String, List<VoqWindow>> byName = voqs.stream()
                .filter(voq -> !voq.getGuessed())
                .collect(Collectors.groupingBy(voq ->
                        device(voq.getIngressDevice()) + '|' + port(voq.getEgressDevice(), voq.getEgressPort())));
        Figures errors = new Figures();
        boolean anyValue = false;
        for (Map.Entry<String, Answers.Queue> voq : answers.voqs().entrySet()) {
            double mean =
                    byName.getOrDefault(voq.getKey().substring(0, voq.getKey().lastIndexOf('|')), List.of()).stream()
                            .map(said)
                            .filter(estimate -> estimate.getValue() > 0)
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
        Map<String, Figures> portP99Ns = new HashMap<>();
        ports.forEach(port -> portP99Ns
                .computeIfAbsent(port(port.getDevice(), port.getPort()), unused -> new Figures())
                .add(port.getP99Ns().getValue()));
        Figures errors = new Figures();
        answers.portP99Ns().forEach((port, truth) -> {
            Figures said = portP99Ns.get(port);
            errors.add(said == null ? Double.POSITIVE_INFINITY : Math.abs(said.median() / truth - 1));
        });
        return errors.median();
    }

    /** A vendor may add the chip to a device's name. */
    private static String device(String name) {
        return name.replaceFirst("/.*", "");
    }

    /** The engine's name of a port, which a vendor numbers in the same order. */
    private String port(String device, String name) {
        NavigableSet<String> own = portNames.get(device);
        return device(device) + "|eth-" + (own == null ? -1 : own.headSet(name).size());
    }

    private void take(Results results) {
        totals.accept(results);
        for (PortWindow port : results.getPortsList()) {
            portNames
                    .computeIfAbsent(
                            port.getDevice(),
                            unused -> new TreeSet<>(
                                    Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder())))
                    .add(port.getPort());
            if (port.getP99Ns().hasValue()) {
                ports.add(port);
            }
        }
        voqs.addAll(results.getVoqsList());
        results.getForecastsList().stream().filter(Forecast::hasActual).forEach(scoredForecasts::add);
    }
}
