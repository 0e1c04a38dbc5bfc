package io.fabrictwin.benchmarks.pipeline;

import io.fabrictwin.analytics.store.HostTable;
import io.fabrictwin.analytics.store.JobTable;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.schema.Schema;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.benchmarks.grafana.Viewer;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.Wiring;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.Twin;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A long run, made cheaply: the twin works three windows of a {@link NoisyFabric}, and ClickHouse copies the last two over
 * the rest of the time, in the order that its merges would leave.
 *
 * <p>The results of links and VOQs are copied for every device in the last ten minutes, which is all that a question about a
 * moment there can read. Before that, and for readings, they are copied only for the devices whose pages are opened,
 * since the primary key passes over all others.
 */
final class RepeatedRun {
    static final String JOB = "8812";
    static final String INCIDENT = "benchmark-0";

    private static final int PERIOD_S = 10;
    private static final int LOOP_S = 2 * PERIOD_S;
    private static final int BLOCK_S = 600;
    private static final int INCIDENTS = 100;
    private static final int PORTS_OF_A_HOST = 8;
    private static final int MOST_PORTS_OF_THE_JOB = 4_096;
    private static final Instant START = BusyFabric.START;

    final Scope scope;
    final Instant end;
    final Cable cable;
    final Endpoint port;

    /** The leaf before the first sends to it. */
    final String sender;

    private final Wiring wiring;
    private final long lengthS;

    RepeatedRun(Preset preset, Duration length) {
        scope = Scope.live(preset.label());
        wiring = preset.wiring();
        lengthS = length.toSeconds();
        end = START.plus(length).minusSeconds(PERIOD_S);
        List<Wiring.Device> leaves = wiring.withRole(Role.LEAF);
        cable = wiring.cables().get(0);
        port = new Endpoint(leaves.get(0).name(), leaves.get(0).ports().get(0).name());
        sender = leaves.get(leaves.size() - 1).name();
    }

    void fill(Store store, Viewer server) throws IOException, InterruptedException {
        BatchWriter writer = store.writer();
        Results.Builder head = Results.newBuilder();
        Twin twin = new Twin(scope, BusyFabric.SETTINGS, results -> {
            writer.add(results);
            head.setVersion(results.getVersion())
                    .setFabric(results.getFabric())
                    .setRun(results.getRun())
                    .setWindowEndNs(results.getWindowEndNs())
                    .setWindowNs(results.getWindowNs());
        });
        writer.add(scope, BusyFabric.SETTINGS);
        try (NoisyFabric fabric =
                new NoisyFabric(wiring, START, Duration.ofSeconds(PERIOD_S), Duration.ofSeconds(PERIOD_S + LOOP_S))) {
            for (Telemetry next = fabric.next(); next != null; next = fabric.next()) {
                if (!(next instanceof Frame frame)
                        || opened().contains(frame.device())
                        || frame.arrivalNs() < ns(PERIOD_S)) {
                    writer.add(scope, next);
                }
                twin.accept(next);
            }
        }
        addStatusesAndIncidents(writer, head);
        writer.flush();
        store.rollUpAll();
        addJob(store.jobs(scope));

        for (String table : List.of("fabric_windows", "device_windows", "latency_windows", "port_columns")) {
            repeat(server, table, "time", LOOP_S, "1");
        }
        long lastBlock = (lengthS - BLOCK_S) / LOOP_S - 1;
        repeat(server, "link_columns", "time", LOOP_S, firstCopy("device", lastBlock));
        repeat(server, "voq_columns", "time", LOOP_S, firstCopy("egress_device", lastBlock));
        for (String kind : List.of("device", "port", "link", "voq")) {
            repeat(server, kind + "_readings", "arrival", LOOP_S, "1");
        }
        for (String subject : List.of("fabric", "device", "latency", "port")) {
            repeat(server, subject + "_minutes", "time", 60, "1");
        }
        repeat(server, "link_minutes", "time", 60, firstCopy("device", lengthS));
        repeat(server, "voq_minutes", "time", 60, firstCopy("egress_device", lengthS));
    }

    private List<String> opened() {
        return List.of(cable.a().device(), cable.b().device(), port.device(), sender);
    }

    private String firstCopy(String device, long unlessOpened) {
        return "if(%s IN ('%s'), 1, %d)".formatted(device, String.join("', '", opened()), unlessOpened);
    }

    /** Adds copy number {@code first} of each row, and those after it. */
    private void repeat(Viewer server, String view, String time, int everyS, String first)
            throws IOException, InterruptedException {
        String table = view + Schema.TABLE_SUFFIX;
        String shifted = Stream.of(time, "device_time")
                .limit(time.equals("arrival") ? 2 : 1)
                .map(column -> column + " + toIntervalSecond(copy * " + everyS + ") AS " + column)
                .collect(Collectors.joining(", "));
        server.ask("SYSTEM STOP MERGES " + table);
        server.ask("""
                INSERT INTO %s SELECT * REPLACE (%s) FROM (SELECT * FROM %s WHERE fabric = '%s' AND %s > toDateTime(%d, 'UTC'))
                ARRAY JOIN range(%s, %d) AS copy SETTINGS max_block_size = %d, max_threads = 1, optimize_on_insert = 0""".formatted(
                        table,
                        shifted,
                        table,
                        scope.fabric(),
                        time,
                        START.getEpochSecond() + (everyS == LOOP_S ? PERIOD_S : -1),
                        first,
                        lengthS / everyS - (everyS == LOOP_S ? 1 : 0),
                        view.endsWith("_columns") ? Math.max(1, 36_000 / lengthS) : 256));
    }

    private void addStatusesAndIncidents(BatchWriter writer, Results.Builder results) {
        for (long second = 0; second < lengthS; second += PERIOD_S) {
            for (Wiring.Device device : wiring.devices()) {
                writer.add(
                        scope,
                        new TargetStatus(
                                "benchmark",
                                ns(second),
                                device.name(),
                                "gnmi",
                                TargetStatus.State.SYNCED,
                                ns(second),
                                0L,
                                TargetStatus.Counts.NONE,
                                ""));
            }
        }

        for (int i = 0; i < INCIDENTS; i++) {
            Cable failed = wiring.cables().get(i * (wiring.cables().size() / INCIDENTS));
            long startNs = ns(i * lengthS / INCIDENTS);
            Incident.Builder incident = results.addIncidentsBuilder()
                    .setId("benchmark-" + i)
                    .setVersion(1)
                    .setKind(IncidentKind.LINK_DEGRADED)
                    .setSubject(failed.a().toString())
                    .setPeer(failed.b().toString())
                    .setSummary("link " + failed.a() + " is degraded")
                    .setStartNs(startNs)
                    .setDetectedNs(startNs)
                    .setUpdatedNs(startNs);
            if (i % 10 != 0) {
                incident.setEndNs(startNs + TimeUnit.SECONDS.toNanos(LOOP_S));
            }
        }
        writer.add(results.build());
    }

    private void addJob(JobTable jobs) {
        List<String> ports = wiring.withRole(Role.LEAF).stream()
                .flatMap(leaf -> leaf.ports().stream().map(each -> new Endpoint(leaf.name(), each.name()).toString()))
                .toList();
        List<HostTable.Mapped> map = IntStream.range(0, ports.size())
                .mapToObj(index -> new HostTable.Mapped(ports.get(index), "gpu-" + index / PORTS_OF_A_HOST, ""))
                .toList();
        jobs.hosts().replaceMap(map);
        List<HostTable.Mapped> held = map.stream().limit(MOST_PORTS_OF_THE_JOB).toList();
        jobs.add(List.of(new JobTable.Allocation(
                JOB,
                "pretrain",
                "research",
                "COMPLETED",
                ns(0),
                TimeRange.unixNs(end),
                held.stream().map(HostTable.Mapped::host).distinct().toList(),
                held.stream().map(HostTable.Mapped::port).toList())));
    }

    private static long ns(long second) {
        return TimeRange.unixNs(START.plusSeconds(second));
    }
}
