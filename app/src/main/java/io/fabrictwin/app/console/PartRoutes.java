package io.fabrictwin.app.console;

import io.fabrictwin.analytics.store.JobTable;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.CounterHistory;
import io.fabrictwin.analytics.store.read.History;
import io.fabrictwin.analytics.store.read.Series;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.WindowParts;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.operations.cabling.CableRanking;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.operations.hosts.RecentHostPorts;
import io.fabrictwin.operations.jobs.JobOverview;
import io.fabrictwin.operations.jobs.JobReport;
import io.fabrictwin.operations.parts.Congestion;
import io.fabrictwin.operations.parts.DeviceDetail;
import io.fabrictwin.operations.parts.HostDetail;
import io.fabrictwin.operations.parts.LinkDetail;
import io.fabrictwin.operations.parts.LinkMatrix;
import io.fabrictwin.operations.parts.Part;
import io.fabrictwin.operations.parts.PortDetail;
import io.fabrictwin.operations.parts.Search;
import io.fabrictwin.operations.parts.TrafficMatrix;
import io.fabrictwin.operations.status.FabricStatus;
import io.fabrictwin.schemas.fabric.PlannedCable;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.javalin.http.HandlerType;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The routes that read one part of the fabric, or all of it: at a moment, or over time. Thread-safe. */
final class PartRoutes {
    private static final Duration USUAL_RANGE = Duration.ofHours(1);
    private static final Duration LONGEST_HISTORY = Duration.ofDays(400);
    private static final Duration LONGEST_READINGS = Duration.ofDays(7);
    private static final int MAX_CABLES = 200;
    private static final int MAX_DEVICES = 20_000;

    record Devices(List<DeviceWindow> devices) {}

    record Counters(List<CounterHistory.Counter> counters) {}

    record Targets(List<FabricStatus.Target> targets) {}

    private record KeptMatrix(Scope scope, long endNs, LinkMatrix matrix) {}

    private final Store store;
    private final RecentHostPorts hosts;
    private final Function<Scope, List<PlannedCable>> plan;

    /** Every zoom, and every open page, asks for the same window. */
    private volatile @Nullable KeptMatrix kept;

    PartRoutes(Store store, RecentHostPorts hosts, Function<Scope, List<PlannedCable>> plan) {
        this.hosts = hosts;
        this.plan = plan;
        this.store = store;
    }

    List<ConsoleApi.Route> routes() {
        return List.of(
                get("matrix", this::matrix),
                get("traffic", asked -> TrafficMatrix.read(parts(asked), asked.span("rows"), asked.span("columns"))),
                get("congestion", asked -> Congestion.read(parts(asked), hosts(asked))),
                get(
                        "devices",
                        asked -> new Devices(parts(asked).devices().stream()
                                .limit(MAX_DEVICES)
                                .toList())),
                get("device", asked -> DeviceDetail.read(parts(asked), hosts(asked), asked.name())),
                get("link", asked -> LinkDetail.read(parts(asked), asked.end())),
                get(
                        "port",
                        asked -> PortDetail.read(parts(asked), jobs(asked), hosts(asked), asked.end(), asked.atNs())),
                get(
                        "host",
                        asked -> HostDetail.read(parts(asked), jobs(asked), hosts(asked), asked.name(), asked.atNs())),
                get("part", asked -> Part.named(store, asked.scope(), hosts(asked), asked.name(), asked.atNs())),
                get("search", asked -> Search.find(store, run(asked), hosts(asked), asked.atNs(), asked.text("q", ""))),
                get("history", this::history),
                get("counters", this::counters),
                get(
                        "cables",
                        asked -> CableRanking.of(
                                        run(asked),
                                        asked.range(USUAL_RANGE, LONGEST_HISTORY),
                                        asked.atNs(),
                                        plan.apply(asked.scope()))
                                .worst(MAX_CABLES)),
                get(
                        "jobs",
                        asked -> JobOverview.read(
                                store, asked.scope(), asked.range(USUAL_RANGE, LONGEST_HISTORY), asked.nowNs())),
                get(
                        "job",
                        asked -> JobReport.read(
                                store,
                                asked.scope(),
                                asked.name(),
                                null,
                                new TimeRange(asked.timeNs("from", 0), asked.timeNs("to", Long.MAX_VALUE)),
                                asked.nowNs())),
                get("targets", asked -> new Targets(FabricStatus.targets(run(asked), asked.atNs()))));
    }

    private static ConsoleApi.Route get(String name, Function<Parameters, Object> handler) {
        return new ConsoleApi.Route(HandlerType.GET, name, handler);
    }

    private LinkMatrix.View matrix(Parameters asked) {
        String stage = asked.text("stage", "1");
        if (!stage.matches("[12]")) {
            throw new BadInputException("stage must be 1 or 2");
        }
        StoredRun run = run(asked);
        Windowed<FabricWindow> window = ConsoleApi.windowAt(run, asked.atNs());
        KeptMatrix known = kept;
        if (known == null || !known.scope().equals(run.scope()) || known.endNs() != window.endNs()) {
            known = new KeptMatrix(run.scope(), window.endNs(), LinkMatrix.read(run, window));
            kept = known;
        }
        return known.matrix().view(Integer.parseInt(stage), asked.span("rows"), asked.span("columns"));
    }

    private Series history(Parameters asked) {
        History history = store.history(asked.scope(), asked.range(USUAL_RANGE, LONGEST_HISTORY));
        return switch (asked.text("of", "fabric")) {
            case "fabric" -> history.fabric();
            case "latency" -> history.latency(asked.text("name", ""));
            case "device" -> history.device(asked.name());
            case "link" -> history.link(asked.end());
            case "port" -> history.port(asked.end());
            case "voq" -> history.voq(asked.end().device(), asked.voq());
            case "leaf" -> history.portsOf(asked.name());
            case "host" -> history.ports(HostDetail.portsOf(hosts(asked), asked.name()));
            case "job" -> history.portsOfJob(asked.name());
            default ->
                throw new BadInputException("of must be fabric, latency, device, link, port, voq, leaf, host or job");
        };
    }

    private Counters counters(Parameters asked) {
        TimeRange range = asked.range(USUAL_RANGE, LONGEST_READINGS);
        CounterHistory counters = store.counters(asked.scope(), range);
        return new Counters(
                switch (asked.text("of", "")) {
                    case "device" -> counters.device(asked.name());
                    case "link", "port" -> counters.end(asked.end());
                    case "voq" -> counters.voq(asked.end().device(), asked.voq());
                    case "host" ->
                        HostDetail.reportedNames(jobs(asked).hosts(), asked.name(), range).stream()
                                .flatMap(name -> counters.host(name).stream())
                                .toList();
                    default -> throw new BadInputException("of must be device, link, port, voq or host");
                });
    }

    private WindowParts parts(Parameters asked) {
        StoredRun run = run(asked);
        return run.at(ConsoleApi.windowAt(run, asked.atNs()));
    }

    private StoredRun run(Parameters asked) {
        return store.run(asked.scope());
    }

    private HostPorts hosts(Parameters asked) {
        return hosts.of(asked.scope(), asked.nowNs());
    }

    private JobTable jobs(Parameters asked) {
        return store.jobs(asked.scope());
    }
}
