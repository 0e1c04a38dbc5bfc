package io.fabrictwin.benchmarks.pipeline;

import io.fabrictwin.app.console.ConsoleApi;
import io.fabrictwin.app.console.ConsoleServer;
import io.fabrictwin.app.console.ConsoleSettings;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.app.storage.StoreConfig;
import io.fabrictwin.benchmarks.grafana.Viewer;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.opentelemetry.api.metrics.MeterProvider;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Asks the console over HTTP what each page asks: the headline first, and then the rest at once. */
@Command(
        name = "pages",
        description = "Time the data of every page of the console, on a day of ddc-1280 and an hour of ddc-32k.")
public final class PagesCommand implements Callable<Integer> {
    private static final Map<Preset, Duration> LENGTHS =
            Map.of(Preset.DDC_1280, Duration.ofDays(1), Preset.DDC_32K, Duration.ofHours(1));

    @Option(names = "--preset", paramLabel = "NAME", description = "ddc-1280 or ddc-32k. Default: both.")
    List<String> presets = new ArrayList<>();

    @Option(names = "--page", paramLabel = "NAME", split = ",", description = "Only these pages.")
    List<String> only = new ArrayList<>();

    @Option(
            names = "--tries",
            paramLabel = "N",
            description = "After one that is not timed. Default: ${DEFAULT-VALUE}.")
    int tries = 3;

    @Option(names = "--each", description = "Ask one route at a time, and print what each costs.")
    boolean each;

    @Option(names = "--data-dir", paramLabel = "DIR", description = "Keep the runs here, or use those that are here.")
    @Nullable
    Path kept;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private record Cost(double wallS, double javaS, double serverS) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        boolean met = true;
        try (Scratch scratch = Scratch.create();
                DataDirectory directory =
                        DataDirectory.at(kept == null ? scratch.path() : kept).lock();
                OpenStore open = OpenStore.serve(StoreConfig.EMBEDDED, directory)) {
            for (Preset preset : presets.isEmpty()
                    ? new TreeSet<>(LENGTHS.keySet())
                    : presets.stream().map(Preset::named).toList()) {
                Duration length = LENGTHS.getOrDefault(preset, Duration.ofHours(1));
                RepeatedRun run = new RepeatedRun(preset, length);
                if (!open.store().run(run.scope).isComplete()) {
                    System.err.println("Storing " + preset.label() + "...");
                    run.fill(open.store(), Viewer.asWriter(open.readerSettings(), directory));
                    open.store().run(run.scope).markComplete("the pages benchmark");
                }
                System.out.printf(
                        "%n%s over %d h, the median of %d%n%8s %8s %8s%n",
                        preset.label(), length.toHours(), tries, "wall s", "Java s", "store s");
                met &= report(run, length, open);
            }
        }
        return met ? 0 : 1;
    }

    /** Returns whether each page took under a second. */
    private boolean report(RepeatedRun run, Duration length, OpenStore open) {
        boolean met = true;
        try (ConsoleServer console = ConsoleServer.start(
                ConsoleSettings.read(YamlFile.parse("the benchmark", "listen: '127.0.0.1:0'")),
                new ConsoleApi(
                        open.store(), run.scope, List.of(), MeterProvider.noop().get("benchmark")),
                List::of)) {
            ProcessHandle server = Objects.requireNonNull(open.serverProcess());
            Set<String> seen = new HashSet<>();
            for (Map.Entry<String, List<String>> page : pages(run).entrySet()) {
                if (!only.isEmpty() && !only.contains(page.getKey())) {
                    continue;
                }
                List<String> routes = Stream.concat(Stream.of("history?of=fabric"), page.getValue().stream())
                        .distinct()
                        .toList();
                Map<String, List<List<String>>> asked = new LinkedHashMap<>();
                if (each) {
                    Stream.concat(Stream.of("overview?"), routes.stream())
                            .filter(seen::add)
                            .forEach(route -> asked.put(route, List.of(List.of(route))));
                } else {
                    asked.put(page.getKey(), List.of(List.of("overview?"), routes));
                }
                for (Map.Entry<String, List<List<String>>> rounds : asked.entrySet()) {
                    // Each try is about another window, so that none is answered from the last.
                    List<Cost> costs = IntStream.rangeClosed(0, tries)
                            .mapToObj(back -> cost(
                                    console.url(),
                                    times(run, length, run.end.minusSeconds(10L * back)),
                                    rounds.getValue(),
                                    server))
                            .toList()
                            .subList(1, tries + 1);
                    System.out.printf(
                            "%8.2f %8.2f %8.2f  %s%n",
                            median(costs, Cost::wallS),
                            median(costs, Cost::javaS),
                            median(costs, Cost::serverS),
                            rounds.getKey());
                    met &= median(costs, Cost::wallS) < 1;
                }
            }
        }
        return met;
    }

    private static Map<String, List<String>> pages(RepeatedRun run) {
        String leaf = run.port.device();
        Endpoint a = run.cable.a();
        Endpoint b = run.cable.b();
        String voq = run.sender + "|" + new VoqName(leaf, run.port.name(), "0");
        List<String> ends = List.of(
                "history?of=link&name=" + a,
                "history?of=link&name=" + b,
                "counters?of=link&name=" + a,
                "counters?of=link&name=" + b);
        Map<String, List<String>> pages = new LinkedHashMap<>();
        pages.put(
                "fabric",
                List.of("matrix?", "traffic?", "congestion?", "incidents?", "history?of=latency", "maintenance?"));
        pages.put("incidents", List.of("incidents?"));
        pages.put(
                "incident",
                Stream.concat(Stream.of("incident?id=" + RepeatedRun.INCIDENT, "history?of=latency"), ends.stream())
                        .toList());
        pages.put("devices", List.of("devices?"));
        pages.put(
                "device",
                List.of(
                        "device?name=" + leaf,
                        "incidents?part=" + leaf,
                        "history?of=latency&name=" + leaf,
                        "history?of=leaf&name=" + leaf,
                        "history?of=device&name=" + leaf,
                        "counters?of=device&name=" + leaf));
        pages.put(
                "link",
                Stream.concat(Stream.of("link?name=" + a, "incidents?part=" + a), ends.stream())
                        .toList());
        pages.put(
                "port",
                List.of(
                        "port?name=" + run.port,
                        "incidents?part=" + run.port,
                        "history?of=port&name=" + run.port,
                        "counters?of=port&name=" + run.port,
                        "counters?of=host&name=gpu-0"));
        pages.put(
                "voq",
                List.of(
                        "port?name=" + run.port,
                        "incidents?part=" + run.port,
                        "history?of=voq&name=" + voq,
                        "counters?of=voq&name=" + voq));
        pages.put(
                "host",
                List.of(
                        "host?name=gpu-0",
                        "incidents?part=gpu-0",
                        "history?of=host&name=gpu-0",
                        "counters?of=host&name=gpu-0"));
        pages.put("jobs", List.of("jobs?"));
        pages.put("job", List.of("job?name=" + RepeatedRun.JOB, "history?of=job&name=" + RepeatedRun.JOB));
        pages.put("cables", List.of("cables?"));
        pages.put("targets", List.of("targets?"));
        pages.put("maintenance", List.of("maintenance?"));
        pages.put("search", List.of("search?q=ncp-1"));
        return pages;
    }

    private static String times(RepeatedRun run, Duration length, Instant at) {
        return "&fabric=" + run.scope.fabric() + "&at=" + at + "&from=" + at.minus(length) + "&to=" + at;
    }

    private Cost cost(String url, String times, List<List<String>> rounds, ProcessHandle server) {
        long startNs = System.nanoTime();
        double javaS = cpuS(ProcessHandle.current());
        double serverS = cpuS(server);
        for (List<String> round : rounds) {
            round.stream()
                    .map(route -> HttpRequest.newBuilder(
                                    URI.create(url + "api/v1/" + route.replace("|", "%7C") + times))
                            .header("Accept-Encoding", "gzip")
                            .build())
                    .map(request -> http.sendAsync(request, HttpResponse.BodyHandlers.ofString()))
                    .toList()
                    .forEach(pending -> {
                        HttpResponse<String> answer = pending.join();
                        if (answer.statusCode() != 200) {
                            throw new IllegalStateException(answer.uri() + ": " + answer.body());
                        }
                    });
        }
        return new Cost(
                (System.nanoTime() - startNs) / 1e9, cpuS(ProcessHandle.current()) - javaS, cpuS(server) - serverS);
    }

    private static double median(List<Cost> costs, ToDoubleFunction<Cost> figure) {
        return costs.stream().mapToDouble(figure).sorted().toArray()[costs.size() / 2];
    }

    private static double cpuS(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3;
    }
}
