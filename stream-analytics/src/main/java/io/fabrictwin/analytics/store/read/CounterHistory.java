package io.fabrictwin.analytics.store.read;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.schema.ReadingTables;
import io.fabrictwin.schemas.catalogue.Aliases;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.NameOrder;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.schemas.telemetry.Scope;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a box itself reported of one part over time, for every metric of the catalogue. Thread-safe. */
public final class CounterHistory {
    /**
     * One metric of one name.
     *
     * @param name the part's own, or that of a lane or a bin of it
     * @param last the last value up to the range's end, as it was reported
     * @param increase of a counter within the range; null where it has fewer than two samples
     * @param resets how often a counter began again
     * @param series one column, {@code value}: a counter's rate a second, a flag's lowest, or else the highest in each step
     */
    public record Counter(
            String kind,
            String name,
            String metric,
            Metric.Type type,
            String last,
            Instant lastTime,
            @Nullable Double increase,
            int resets,
            Series series) {}

    private record Key(String kind, String name, String metric) {}

    private record Step(Key key, long arrivalMs, long deviceMs, String last, double lowest, double highest) {}

    private final ClickHouse server;
    private final Scope scope;
    private final TimeRange range;
    private final long stepMs;

    public CounterHistory(ClickHouse server, Scope scope, TimeRange range) {
        this.server = server;
        this.scope = scope;
        this.range = range;
        stepMs = Math.max(1, TimeUnit.NANOSECONDS.toMillis(range.toNs() - range.fromNs()) / History.MOST_POINTS);
    }

    public List<Counter> device(String device) {
        return read(List.of(Kind.DEVICE), "device = ?", device);
    }

    /** Of the host itself, and of its NICs, GPUs and collectives. */
    public List<Counter> host(String host) {
        return read(Arrays.stream(Kind.values()).filter(Kind::isOfHost).toList(), "device = ?", host);
    }

    /** Of a port or a link's end, with its optic and its histograms. */
    public List<Counter> end(Endpoint end) {
        return read(
                List.of(Kind.PORT, Kind.LINK, Kind.BIN, Kind.OPTIC, Kind.FEC_BIN),
                "device = ? AND (name = ? OR startsWith(name, ?))",
                end.device(),
                end.name(),
                end.name() + "|");
    }

    /** The ingress device may know the egress device by one of its aliases. */
    public List<Counter> voq(String ingress, VoqName voq) {
        List<String> egresses = new ArrayList<>(List.of(voq.egressDevice()));
        server.list(
                        row -> row.getString(1),
                        "SELECT DISTINCT value FROM facts_data WHERE ? AND device = ? AND kind = 'device' AND metric = 'aliases'",
                        scope,
                        voq.egressDevice())
                .forEach(aliases -> egresses.addAll(Aliases.split(aliases)));
        return read(
                List.of(Kind.VOQ),
                "device = ? AND name IN ?",
                ingress,
                egresses.stream()
                        .map(egress -> new VoqName(egress, voq.egressPort(), voq.trafficClass()).toString())
                        .toList());
    }

    private List<Counter> read(List<Kind> kinds, String which, Object... names) {
        String chosen = which + " AND ? AND arrival <= ? AND arrival >= ?";
        Object[] values = Stream.concat(
                        Arrays.stream(names),
                        Stream.of(scope, new Sql.Time(range.toNs()), new Sql.Time(range.fromNs())))
                .toArray();
        Map<Key, List<Step>> steps = new HashMap<>();
        for (Kind kind : kinds) {
            long given = server.number(
                    "SELECT reinterpretAsInt64(groupBitOr(present)) FROM " + ReadingTables.table(kind) + " WHERE "
                            + chosen,
                    values);
            if (given != 0) {
                steps.putAll(steps(select(kind, given, chosen), values));
            }
        }
        // What is given only once, or only when it changes, may be older than the range.
        steps(
                        """
                SELECT kind, name, metric, toUnixTimestamp64Milli(max(arrival)) AS ms, ms, argMax(value, arrival), nan, nan
                FROM facts_data WHERE %s AND ? AND arrival <= ? AND kind IN ? GROUP BY kind, name, metric""".formatted(which),
                        names,
                        scope,
                        new Sql.Time(range.toNs()),
                        kinds.stream().map(Kind::label).toList())
                .forEach(steps::putIfAbsent);
        return Metric.ALL.stream()
                .flatMap(metric -> steps.entrySet().stream()
                        .filter(each -> each.getKey().metric().equals(metric.label()))
                        .sorted(Comparator.comparing(each -> each.getKey().name(), NameOrder::compare))
                        .map(each -> counter(each.getKey(), metric, each.getValue())))
                .toList();
    }

    /** Rows become steps before their columns become text. A row that is stored twice changes no step. */
    private String select(Kind kind, long given, String chosen) {
        String metrics = Metric.of(kind).stream()
                .filter(metric -> (given & ReadingTables.bit(metric)) != 0)
                .map(metric -> ("(toUInt64(%s), '%2$s', toString(argMax(`%2$s`, (arrival, device_time))), "
                                + (metric.type() == Metric.Type.TEXT || metric.type() == Metric.Type.COUNTER
                                        ? "nan, nan)"
                                        : "toFloat64(min(`%2$s`)), toFloat64(max(`%2$s`)))"))
                        .formatted(Long.toUnsignedString(ReadingTables.bit(metric)), metric.label()))
                .collect(Collectors.joining(", "));
        return """
                SELECT '%s', name, m.2, toUnixTimestamp64Milli(max(last.1)) AS ms, toUnixTimestamp64Milli(max(last).2),
                    argMax(m.3, last), min(m.4), max(m.5)
                FROM (SELECT name, present, intDiv(toUnixTimestamp64Milli(arrival), %d) AS step, max((arrival, device_time)) AS last,
                    [%s] AS metrics FROM %s WHERE %s GROUP BY name, present, step)
                ARRAY JOIN metrics AS m WHERE bitAnd(present, m.1) != 0 GROUP BY name, m.2, step ORDER BY ms""".formatted(kind.label(), stepMs, metrics, ReadingTables.table(kind), chosen);
    }

    private Map<Key, List<Step>> steps(String sql, Object[] names, Object... more) {
        return server
                .list(
                        row -> new Step(
                                new Key(row.getString(1), row.getString(2), row.getString(3)),
                                row.getLong(4),
                                row.getLong(5),
                                row.getString(6),
                                row.getDouble(7),
                                row.getDouble(8)),
                        sql,
                        Stream.concat(Arrays.stream(names), Arrays.stream(more)).toArray())
                .stream()
                .collect(Collectors.groupingBy(Step::key, HashMap::new, Collectors.toList()));
    }

    private Counter counter(Key key, Metric metric, List<Step> steps) {
        List<Series.Point> points = new ArrayList<>();
        Double increase = null;
        int resets = 0;
        if (metric.type() == Metric.Type.COUNTER) {
            Step before = steps.get(0);
            for (Step step : steps.subList(1, steps.size())) {
                double was = Double.parseDouble(before.last());
                double added = new BigInteger(step.last())
                        .subtract(new BigInteger(before.last()))
                        .doubleValue();
                if (added < -was / 2) {
                    resets++;
                    increase = Objects.requireNonNullElse(increase, 0.0) + was + added;
                    points.add(new Series.Point(step.arrivalMs(), Double.NaN));
                } else if (added >= 0 && step.deviceMs() > before.deviceMs()) {
                    increase = Objects.requireNonNullElse(increase, 0.0) + added;
                    points.add(new Series.Point(step.arrivalMs(), 1e3 * added / (step.deviceMs() - before.deviceMs())));
                } else {
                    // A second source of the same counter may be a little behind the first.
                    continue;
                }
                before = step;
            }
        } else if (metric.type() != Metric.Type.TEXT) {
            steps.stream()
                    .filter(step -> !Double.isNaN(step.lowest()))
                    .forEach(step -> points.add(new Series.Point(
                            step.arrivalMs(), metric.type() == Metric.Type.FLAG ? step.lowest() : step.highest())));
        }
        Step last = steps.get(steps.size() - 1);
        return new Counter(
                key.kind(),
                key.name(),
                key.metric(),
                metric.type(),
                last.last(),
                Instant.ofEpochMilli(last.arrivalMs()),
                increase,
                resets,
                Series.of(List.of("value"), points, stepMs));
    }
}
