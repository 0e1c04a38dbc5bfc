package io.fabrictwin.analytics.store.read;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.analytics.store.schema.ReadingTables;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Scope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What was last said of a port, a link end or a host's NIC. A text that was not given is empty.
 *
 * @param up null where it was never given
 */
public record EndFacts(
        Kind kind, Endpoint end, @Nullable Boolean up, String peer, String faceplate, String aliases, long speedBps) {
    public static final List<Kind> KINDS = List.of(Kind.PORT, Kind.LINK, Kind.NIC);
    public static final List<Metric> METRICS =
            List.of(Metric.UP, Metric.PEER, Metric.FACEPLATE, Metric.ALIASES, Metric.SPEED_BPS);

    /** From values as a sample table spells them, which are empty where there is none. */
    public static EndFacts of(Kind kind, Endpoint end, Function<Metric, String> values) {
        String up = values.apply(Metric.UP);
        String speed = values.apply(Metric.SPEED_BPS);
        return new EndFacts(
                kind,
                end,
                up.isEmpty() ? null : !up.equals("0"),
                values.apply(Metric.PEER),
                values.apply(Metric.FACEPLATE),
                values.apply(Metric.ALIASES),
                speed.isEmpty() ? 0 : Long.parseUnsignedLong(speed));
    }

    /** Of these devices, or else of all. */
    static List<EndFacts> at(ClickHouse server, Scope scope, long atNs, @Nullable List<String> devices) {
        String values = METRICS.stream()
                .map(metric ->
                        "if(maxIf(arrival, metric = '%1$s') >= gone, argMaxIf(value, arrival, metric = '%1$s'), '')"
                                .formatted(metric.label()))
                .collect(Collectors.joining(", "));
        List<EndFacts> ends = new ArrayList<>(server.list(
                row -> of(
                        Objects.requireNonNull(Kind.byLabel(row.getString(1))),
                        new Endpoint(row.getString(2), row.getString(3)),
                        metric -> row.getString(4 + METRICS.indexOf(metric))),
                "WITH maxIf(arrival, metric = ?) AS gone SELECT kind, device, name, " + values
                        + " FROM facts_data WHERE ? AND arrival < ? AND kind IN ('port', 'link') AND (? = 0 OR device IN ?) GROUP BY kind, device, name"
                        + " HAVING maxIf(arrival, metric != ?) >= gone ORDER BY device, kind, name",
                ReadingTables.GONE,
                scope,
                new Sql.Time(atNs),
                devices == null ? 0 : 1,
                devices == null ? List.of() : devices,
                ReadingTables.GONE));
        // What hosts say is not among the facts. They say it with each scrape.
        ends.addAll(server.list(
                row -> new EndFacts(
                        Kind.NIC, new Endpoint(row.getString(1), row.getString(2)), null, "", "", row.getString(3), 0),
                "SELECT device, name, argMax(aliases, arrival) FROM " + ReadingTables.table(Kind.NIC)
                        + " WHERE ? AND arrival >= ? AND arrival < ? AND aliases != '' GROUP BY device, name ORDER BY device, name",
                scope,
                new Sql.Time(atNs - Duration.ofMinutes(10).toNanos()),
                new Sql.Time(atNs)));
        return ends;
    }
}
