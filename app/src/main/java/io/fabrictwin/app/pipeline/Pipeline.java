package io.fabrictwin.app.pipeline;

import io.fabrictwin.analytics.kafka.Backlog;
import io.fabrictwin.analytics.kafka.Election;
import io.fabrictwin.analytics.kafka.HostMapPublisher;
import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.TelemetryPublisher;
import io.fabrictwin.analytics.sink.RollupTimer;
import io.fabrictwin.analytics.sink.StoreSink;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.streams.TopicUpgrade;
import io.fabrictwin.analytics.streams.TwinStreams;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.app.console.ConsoleApi;
import io.fabrictwin.app.console.ConsoleServer;
import io.fabrictwin.app.metrics.Observability;
import io.fabrictwin.app.metrics.TargetMetrics;
import io.fabrictwin.app.metrics.TwinMetrics;
import io.fabrictwin.app.output.Terminal;
import io.fabrictwin.app.storage.GrafanaHint;
import io.fabrictwin.collectors.runtime.Collector;
import io.fabrictwin.collectors.runtime.CollectorSettings;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.operations.alerts.Alerter;
import io.fabrictwin.operations.cabling.CableAdviser;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.operations.jobs.ExposedIncident;
import io.fabrictwin.operations.jobs.Exposure;
import io.fabrictwin.operations.jobs.JobFollower;
import io.fabrictwin.operations.schedulers.JobSource;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.Scope;
import io.opentelemetry.api.metrics.Meter;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of the pipeline that run in this process, wired together. One thread starts and stops them; any thread may
 * ask how they are doing.
 */
public final class Pipeline implements AutoCloseable {

    /** Each is null where its role does not run here. */
    public record Counts(
            TelemetryPublisher.@Nullable Counts publisher,
            TwinStreams.@Nullable Counts twin,
            StoreSink.@Nullable Counts sink) {}

    private record Analytics(TwinStreams twin, StoreSink sink) {}

    private static final Duration UPGRADE_PATIENCE = Duration.ofMinutes(5);

    private final Config config;
    private final DataDirectory directory;
    private final Set<PipelineRole> roles;
    private final Servers servers;
    private final Parts services = new Parts();
    private final Parts collection = new Parts();
    private final List<String> notes = new CopyOnWriteArrayList<>();
    private final TargetMetrics targetMetrics = new TargetMetrics();
    private volatile boolean serving;
    private volatile @Nullable Analytics analytics;
    private volatile @Nullable TelemetryPublisher publisher;

    private Pipeline(Config config, DataDirectory directory, Set<PipelineRole> roles, Servers servers) {
        this.directory = directory;
        this.config = config;
        this.roles = Set.copyOf(roles);
        this.servers = servers;
    }

    /** Reaches or starts the servers that the roles need, and no more. */
    public static Pipeline open(Config config, DataDirectory directory, Set<PipelineRole> roles) {
        return new Pipeline(config, directory, roles, Servers.open(config, directory, roles));
    }

    /** Starts all that lasts as long as the process, but for the collector. The scope is the run that people watch. */
    public void serve(Scope watched) {
        Meter meter = services.add(Observability.install()).meter();
        PipelineMetrics.register(meter, this::counts);
        if (roles.contains(PipelineRole.COLLECTOR)) {
            targetMetrics.register(meter);
        }
        URI console = serveHttp(meter, watched);
        if (roles.contains(PipelineRole.ANALYTICS)) {
            analyse();
            PipelineMetrics.registerLag(meter, new Backlog(cluster()));
            if (console != null) {
                store().putConsoleAddress(watched, console);
            }
            TwinMetrics.register(meter, store().run(watched));
            if (watched.isLive()) {
                JobSource jobs = config.jobs().source();
                if (jobs != null) {
                    services.add(JobFollower.start(jobs, config.jobs().interval(), store().jobs(watched)));
                }
                services.add(HostMapPublisher.start(
                        cluster(),
                        watched,
                        () -> HostPorts.read(store().hosts(watched)).hostByPort()));
                PipelineMetrics.registerAlerts(meter, services.add(startAlerts(watched.fabric(), console)));
            }
        }
        serving = true;
    }

    /** Returns where people reach the console, if that is known. */
    private @Nullable URI serveHttp(Meter meter, Scope watched) {
        URI published = config.console().url();
        if (roles.contains(PipelineRole.CONSOLE)) {
            ConsoleApi api = new ConsoleApi(store(), watched, config.settings().plan(), meter);
            ConsoleLogin login = ConsoleLogin.of(config.console(), directory);
            String url = services.add(ConsoleServer.start(login.settings(), api, this::unready))
                    .url();
            boolean isWildcard = url.matches("\\w+://(0\\.0\\.0\\.0|\\[[0:]+]):.*");
            url = published == null ? url : published + "/";
            published = published != null || isWildcard ? published : URI.create(url.substring(0, url.length() - 1));
            // A live run's output is a log, unless a person is watching it.
            notes.add(!watched.isLive() || Terminal.isStandardError() ? login.link(url) : login.withoutToken(url));
        } else if (config.console().listen() != null) {
            services.add(ConsoleServer.start(config.console(), null, this::unready));
        }
        return published;
    }

    private List<String> unready() {
        return serving ? problems() : List.of("it is starting");
    }

    private Alerter startAlerts(String fabric, @Nullable URI console) {
        CableAdviser cables = new CableAdviser(
                store().run(Scope.live(fabric)), config.settings().plan());
        BooleanSupplier isSender = !config.alerts().hasReceivers()
                ? () -> false
                : services.add(Election.join(cluster(), cluster().alertsGroup(fabric)))::isWon;
        return Alerter.start(
                config.alerts(),
                store(),
                fabric,
                console,
                incident -> {
                    ExposedIncident exposed = Exposure.list(store().jobs(Scope.live(fabric)), List.of(incident))
                            .get(0);
                    return new Alerter.Touched(exposed.jobs(), exposed.avoidHosts(), cables.advise(incident));
                },
                isSender);
    }

    /** Starts the twin and the sink, unless they run already. */
    public void analyse() {
        if (analytics == null) {
            services.add(RollupTimer.start(store()));
            StoreSink sink = services.add(StoreSink.start(cluster(), store()));
            StallGuard guard = new StallGuard(
                    UPGRADE_PATIENCE, () -> Stream.ofNullable(sink.problem()).toList());
            TopicUpgrade.run(
                    cluster(),
                    store(),
                    (scope, stored) -> scope.fabric().equals(config.fabric())
                            ? config.settings().over(stored)
                            : stored,
                    left -> {
                        sink.check();
                        guard.accept(left);
                    });
            analytics = new Analytics(services.add(TwinStreams.start(cluster(), store())), sink);
        }
    }

    public void collect(RunKey flow, CollectorSettings targets, FabricSettings settings) {
        TelemetryPublisher started = collection.add(TelemetryPublisher.start(cluster(), flow, settings));
        publisher = started;
        collection
                .add(new Collector(targets, telemetry -> started.offer(targetMetrics.note(telemetry))))
                .start();
    }

    /** Sends the collector's last tick. */
    public void stopCollecting() {
        collection.close();
    }

    /**
     * Waits until all that has been published is stored and rolled up.
     *
     * @param patience how long the backlog may stand still before an {@link UnavailableException}
     * @param waiting is told often how many records are left at the present step
     */
    public void drain(Duration patience, LongConsumer waiting) {
        StallGuard guard = new StallGuard(patience, this::problems);
        new Backlog(cluster()).drain(left -> {
            check();
            guard.accept(left);
            waiting.accept(left);
        });
        store().rollUpAll();
    }

    /** Throws {@link UnavailableException} once a part has stopped for good. Call it about once a second. */
    public void check() {
        servers.check();
        Analytics running = analytics;
        if (running != null) {
            running.twin().check();
            running.sink().check();
        }
    }

    /** Why this process is not doing its work at the moment. It is ready when there is no reason. */
    public List<String> problems() {
        List<String> problems = new ArrayList<>();
        Analytics running = analytics;
        if (running != null) {
            String sinkProblem = running.sink().problem();
            if (sinkProblem != null) {
                problems.add(sinkProblem);
            }
            if (!running.twin().isRunning()) {
                problems.add("the twin is waiting for its partitions, or restoring their state");
            }
        }
        TelemetryPublisher publishing = publisher;
        if (publishing != null
                && publishing.counts().bufferedBytes() >= config.kafka().bufferBytes()) {
            problems.add("Kafka at " + cluster().address() + " is not taking the collector's frames");
        }
        return problems;
    }

    /** Lines that a person at the terminal should keep in sight, such as an address to open. */
    public List<String> notes() {
        return List.copyOf(notes);
    }

    /** How to point Grafana at the store. For the analytics and console roles. */
    public List<String> grafanaHint(DataDirectory directory) {
        return GrafanaHint.lines(servers.store(), directory);
    }

    public Counts counts() {
        Analytics running = analytics;
        TelemetryPublisher publishing = publisher;
        return new Counts(
                publishing == null ? null : publishing.counts(),
                running == null ? null : running.twin().counts(),
                running == null ? null : running.sink().counts());
    }

    /** For the collector and analytics roles. {@link Backlog} tells its lag. */
    public KafkaCluster cluster() {
        return servers.cluster();
    }

    /** For the analytics and console roles. */
    public Store store() {
        return servers.store().store();
    }

    @Override
    public void close() {
        collection.close();
        services.close();
        servers.close();
    }
}
