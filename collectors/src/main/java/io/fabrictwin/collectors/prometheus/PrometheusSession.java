package io.fabrictwin.collectors.prometheus;

import io.fabrictwin.collectors.session.SampleSink;
import io.fabrictwin.collectors.session.Session;
import io.fabrictwin.formats.hosts.HostList;
import java.net.URI;
import java.net.http.HttpClient;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Scrapes a source's exporters, spread evenly over its interval, or queries its server. */
@SuppressWarnings("FutureReturnValueIgnored") // The tasks handle their own failures.
final class PrometheusSession implements Session {
    static final int MAX_SCRAPE_MIB = 32;

    private static final int THREADS = 2;

    private final PrometheusSource source;
    private final SampleSink sink;
    private final ScheduledThreadPoolExecutor threads =
            new ScheduledThreadPoolExecutor(THREADS, PrometheusSession::daemon, new ThreadPoolExecutor.DiscardPolicy());
    private final HttpClient client;
    private final Set<String> awaited = ConcurrentHashMap.newKeySet();
    /** Why each host's last scrape failed. */
    private final Map<String, String> failures = new ConcurrentSkipListMap<>();

    private boolean toldOfFailures;

    PrometheusSession(PrometheusSource source, SampleSink sink) {
        this.source = source;
        this.sink = sink;
        // The client's own threads look up names, which may block. Pages are parsed on the fixed ones.
        client = source.access().client().build();
    }

    Session start() {
        long intervalNs = source.interval().toNanos();
        if (source.selector() != null) {
            ServerQueries queries = new ServerQueries(source, sink.tally());
            threads.scheduleAtFixedRate(() -> query(queries), 0, intervalNs, TimeUnit.NANOSECONDS);
            return this;
        }
        long place = 0;
        for (Map.Entry<String, URI> exporter : source.urls().entrySet()) {
            threads.scheduleWithFixedDelay(
                    () -> scrape(exporter.getKey(), exporter.getValue()),
                    intervalNs / source.urls().size() * place++,
                    intervalNs,
                    TimeUnit.NANOSECONDS);
        }
        threads.scheduleWithFixedDelay(this::report, intervalNs, intervalNs, TimeUnit.NANOSECONDS);
        return this;
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private void query(ServerQueries queries) {
        try {
            queries.ask(client).forEach(sink::send);
            sink.synced();
            if (!queries.sawSeries()) {
                sink.problem(source.describe("") + " has no recent series that a profile knows; check the selector");
            }
        } catch (RuntimeException e) {
            sink.disconnected(source.describe("") + " " + e.getMessage());
        }
    }

    private void scrape(String host, URI url) {
        if (!awaited.add(host)) {
            return;
        }
        long nowNs = sink.nowNs();
        source.access()
                .get(client, url, MAX_SCRAPE_MIB)
                .thenAcceptAsync(
                        page -> source.frames(host, page, nowNs, sink.tally()).forEach(sink::send), threads)
                .whenComplete((unused, failure) -> {
                    if (failure == null) {
                        failures.remove(host);
                        sink.synced();
                    } else {
                        failures.put(host, source.access().reason(failure));
                    }
                    awaited.remove(host);
                });
    }

    /** Once in each interval, so that a rack that is off makes one line of the log. */
    private void report() {
        Map<String, String> failed = new TreeMap<>(failures);
        int all = source.urls().size();
        String problem = failed.entrySet().stream()
                .findFirst()
                .map(first -> source.describe(first.getKey()) + " " + first.getValue()
                        + (all == 1
                                ? ""
                                : "; " + failed.size() + " of " + all + " hosts give no data: "
                                        + HostList.compress(failed.keySet())))
                .orElse("");
        if (failed.size() == all) {
            sink.disconnected(problem);
        } else if (!failed.isEmpty() || toldOfFailures) {
            sink.problem(problem);
        }
        toldOfFailures = !failed.isEmpty();
    }

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "prometheus");
        thread.setDaemon(true);
        return thread;
    }
}
