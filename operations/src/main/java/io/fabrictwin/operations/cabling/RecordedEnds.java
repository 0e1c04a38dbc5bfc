package io.fabrictwin.operations.cabling;

import io.fabrictwin.analytics.store.read.EndFacts;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Gathers from a recording what the store keeps of ports, link ends and NICs. */
final class RecordedEnds {
    private final Map<Kind, Map<Endpoint, Map<Metric, String>>> ends = new EnumMap<>(Kind.class);

    void add(Frame frame) {
        for (Kind kind : EndFacts.KINDS) {
            Readings table = frame.readings(kind);
            Map<Endpoint, Map<Metric, String>> known = ends.computeIfAbsent(kind, unused -> new TreeMap<>());
            table.gone().forEach(name -> known.remove(new Endpoint(frame.device(), name)));
            for (int row = 0; row < table.rows(); row++) {
                Map<Metric, String> values = known.computeIfAbsent(
                        new Endpoint(frame.device(), table.name(row)), unused -> new EnumMap<>(Metric.class));
                for (Metric metric : EndFacts.METRICS) {
                    if (table.has(row, metric)) {
                        values.put(metric, table.format(row, metric));
                    }
                }
            }
        }
    }

    List<EndFacts> facts() {
        List<EndFacts> facts = new ArrayList<>();
        ends.forEach((kind, known) -> known.forEach(
                (end, values) -> facts.add(EndFacts.of(kind, end, metric -> values.getOrDefault(metric, "")))));
        return facts;
    }
}
