package io.fabrictwin.benchmarks.pipeline;

import io.fabrictwin.analytics.kafka.Backlog;
import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.Pause;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.TelemetryPublisher;
import io.fabrictwin.analytics.sink.StoreSink;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.streams.TwinStreams;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Puts frames in Kafka, and then times how long they take to reach ClickHouse, with the twin and without. */
@Command(
        name = "throughput",
        description = "Values a second from Kafka through the twin into ClickHouse, beside merely inserting them.")
public final class ThroughputCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    BusyFabric fabric;

    @Option(names = "--windows", description = "How many samples of each device. Default: ${DEFAULT-VALUE}.")
    int windows = 400;

    @Option(names = "--warm-up", description = "Untimed passes first, for the compiler. Default: ${DEFAULT-VALUE}.")
    int warmUps = 1;

    private record Pass(long values, double wallS, double javaS, double clickHouseS) {
        double perSecond() {
            return values / wallS;
        }

        double cpuNsPerValue() {
            return 1e9 * (javaS + clickHouseS) / values;
        }
    }

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        try (Embedded servers = Embedded.start()) {
            for (int pass = 0; pass < warmUps; pass++) {
                time(servers, "warm-up-" + pass, true);
            }
            Pass plain = time(servers, "plain", false);
            Pass whole = time(servers, "whole", true);
            out.printf(
                    Locale.ROOT,
                    "With the twin, %s of the plain rate by the clock and %s by CPU time, over %s.%n",
                    Format.percent(whole.perSecond() / plain.perSecond()),
                    Format.percent(plain.cpuNsPerValue() / whole.cpuNsPerValue()),
                    Format.count(whole.values(), "value"));
            Table table = new Table("PATH", "VALUES/S", "CPU NS/VALUE", "OF WHICH CLICKHOUSE", "CORES USED");
            row(table, "read and insert", plain);
            row(table, "through the twin", whole);
            table.print(out);
            out.flush();
        }
        return 0;
    }

    private Pass time(Embedded servers, String name, boolean withTwin) throws IOException {
        Scope scope = new Scope(Scope.DEFAULT_FABRIC, name);
        try (KafkaCluster cluster = servers.topics(name)) {
            long values = fill(cluster, scope);
            long startNs = System.nanoTime();
            double javaS = servers.javaCpuSeconds();
            double clickHouseS = servers.clickHouseCpuSeconds();
            try (StoreSink sink = StoreSink.start(cluster, servers.store());
                    TwinStreams twin = withTwin ? TwinStreams.start(cluster, servers.store()) : null) {
                if (twin != null) {
                    new Backlog(cluster).drain(left -> {
                        twin.check();
                        sink.check();
                    });
                }
                while (sink.counts().values() < values) {
                    sink.check();
                    Pause.of(Duration.ofMillis(20));
                }
                Pass pass = new Pass(
                        values,
                        (System.nanoTime() - startNs) / 1e9,
                        servers.javaCpuSeconds() - javaS,
                        servers.clickHouseCpuSeconds() - clickHouseS);
                if (withTwin && servers.store().run(scope).totals(TimeRange.ALL).values() != values) {
                    throw new IllegalStateException("the twin's stored windows do not hold all " + values + " values");
                }
                return pass;
            }
        }
    }

    private long fill(KafkaCluster cluster, Scope scope) throws IOException {
        TelemetrySource run = fabric.frames(windows);
        try (TelemetryPublisher publisher =
                TelemetryPublisher.start(cluster, RunKey.newAttempt(scope), BusyFabric.SETTINGS)) {
            for (Telemetry record = run.next(); record != null; record = run.next()) {
                publisher.put(record);
            }
            publisher.flush();
            return publisher.counts().sentValues();
        }
    }

    private static void row(Table table, String path, Pass pass) {
        table.row(
                path,
                String.format(Locale.ROOT, "%,.0f", pass.perSecond()),
                Format.number(pass.cpuNsPerValue()),
                Format.number(1e9 * pass.clickHouseS() / pass.values()),
                Format.number((pass.javaS() + pass.clickHouseS()) / pass.wallS()));
    }
}
