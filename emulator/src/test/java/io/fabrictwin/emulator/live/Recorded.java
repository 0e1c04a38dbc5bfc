package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** Every number of a virtual run, by sample. A part is a device or {@code device|name}. */
final class Recorded {
    record Series(Kind kind, String part, Metric metric) {}

    final List<Map<Series, Long>> samples = new ArrayList<>();

    Recorded(String yaml) {
        this(ScenarioFile.parse("test", yaml));
    }

    Recorded(Scenario scenario) {
        VirtualRun run = new VirtualRun(scenario);
        for (Telemetry record = run.next(); record != null; record = run.next()) {
            if (record instanceof Tick tick && tick.type() == Tick.Type.REGULAR) {
                samples.add(new HashMap<>());
            } else if (record instanceof Frame frame) {
                frame.tables().forEach(table -> add(frame.device(), table));
            }
        }
    }

    boolean reported(int sample, String device) {
        return samples.get(sample).containsKey(new Series(Kind.DEVICE, device, Metric.UPTIME_S));
    }

    long at(int sample, Kind kind, String part, Metric metric) {
        return Objects.requireNonNull(samples.get(sample).get(new Series(kind, part, metric)), part);
    }

    long rise(int from, int to, Kind kind, String part, Metric metric) {
        return at(to, kind, part, metric) - at(from, kind, part, metric);
    }

    double sum(int sample, Kind kind, Metric metric, Predicate<String> parts) {
        return samples.get(sample).entrySet().stream()
                .filter(entry -> entry.getKey().kind() == kind && entry.getKey().metric() == metric)
                .filter(entry -> parts.test(entry.getKey().part()))
                .mapToDouble(Map.Entry::getValue)
                .sum();
    }

    private void add(String device, Readings table) {
        for (int row = 0; row < table.rows(); row++) {
            String part = table.kind() == Kind.DEVICE ? device : new Endpoint(device, table.name(row)).toString();
            for (Metric metric : Metric.of(table.kind())) {
                if (metric.type() != Metric.Type.TEXT && table.has(row, metric)) {
                    samples.get(samples.size() - 1)
                            .put(new Series(table.kind(), part, metric), table.number(row, metric));
                }
            }
        }
    }
}
