package io.fabrictwin.collectors.prometheus;

import io.fabrictwin.collectors.session.ProbeResult;
import io.fabrictwin.collectors.session.SampleSink;
import io.fabrictwin.collectors.session.Session;
import io.fabrictwin.collectors.session.Source;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.formats.hosts.HostList;
import io.fabrictwin.formats.prometheus.TextExposition;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.Frame;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Exporters to scrape, or a server to query. To the collector it is one target, which speaks for many hosts.
 *
 * @param urls by host. The one key is empty where labels name the hosts
 * @param selector of a server: label matchers that narrow each query, which may be empty. Null for exporters
 */
public record PrometheusSource(
        Map<String, URI> urls,
        @Nullable String selector,
        String hostLabel,
        Duration interval,
        PrometheusProfile profile,
        HttpAccess access)
        implements Source {
    private static final String HOST = "{host}";
    private static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(15);

    /** Reads one entry of the config's {@code prometheus}. */
    public static PrometheusSource read(YamlSection section) {
        boolean queries = section.has("server");
        if (queries == section.has("scrape")) {
            throw section.error("give either scrape, an exporter's URL, or server, that of Prometheus");
        }
        Duration interval = section.duration("interval", DEFAULT_INTERVAL);
        if (interval.toSeconds() < 1 || interval.toMinutes() > 2) {
            throw section.error("interval", "must be from 1s to 2m");
        }
        PrometheusProfile own = PrometheusProfile.REGISTRY.read(section);
        return new PrometheusSource(
                queries ? Map.of("", section.value("server", HttpAccess::url)) : exporters(section),
                queries ? section.text("selector", "").strip().replaceAll("^\\{|}$", "") : null,
                section.text("host-label", ""),
                interval,
                own == null ? PrometheusProfile.BUILT_IN : own.beforeBuiltIn(),
                HttpAccess.read(section));
    }

    @Override
    public String protocol() {
        return "prometheus";
    }

    @Override
    public Session start(SampleSink sink) {
        return new PrometheusSession(this, sink).start();
    }

    /** Of many exporters, reads the first. */
    @Override
    public ProbeResult probe(String device) {
        Tally tally = new Tally();
        String host = urls.keySet().iterator().next();
        HttpClient client = access.client().build();
        try {
            List<Frame> frames = selector != null
                    ? new ServerQueries(this, tally).ask(client)
                    : frames(
                            host,
                            access.await(
                                    client, Objects.requireNonNull(urls.get(host)), PrometheusSession.MAX_SCRAPE_MIB),
                            Duration.ofMillis(System.currentTimeMillis()).toNanos(),
                            tally);
            return new ProbeResult(
                    protocol(),
                    "hosts: "
                            + HostList.compress(
                                    frames.stream().map(Frame::device).toList()),
                    "prometheus",
                    frames,
                    tally,
                    List.of());
        } catch (UnavailableException | BadInputException e) {
            throw new UnavailableException(describe(host) + " " + e.getMessage(), e);
        }
    }

    /** One exporter's page. Throws {@link BadInputException} where no line of it is of use. */
    public List<Frame> frames(String host, InputStream page, long nowNs, Tally tally) {
        HostSamples samples = new HostSamples(
                profile,
                new HostSamples.Naming(
                        host, hostLabel, Objects.requireNonNull(urls.get(host)).getHost()),
                nowNs,
                tally);
        try {
            TextExposition.read(page, samples);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<Frame> frames = samples.frames();
        if (frames.isEmpty()) {
            throw new BadInputException("serves no series that a profile knows");
        }
        return frames;
    }

    /** Without the URL's query, which may hold a key. */
    String describe(String host) {
        return host.isEmpty() ? Objects.requireNonNull(urls.get(host)).getRawAuthority() : host;
    }

    private static Map<String, URI> exporters(YamlSection section) {
        if (section.has("hosts") != section.text("scrape").contains(HOST)) {
            throw section.error(
                    "scrape", "a URL with " + HOST + " in it goes with the key hosts; give both or neither");
        }
        Map<String, URI> urls = new LinkedHashMap<>();
        List<String> hosts;
        try {
            hosts = section.has("hosts") ? HostList.expand(String.join(",", section.texts("hosts"))) : List.of("");
        } catch (BadInputException e) {
            throw section.error("hosts", String.valueOf(e.getMessage()));
        }
        if (hosts.isEmpty()) {
            throw section.error("hosts", "lists no host");
        }
        hosts.forEach(host ->
                urls.put(host, section.value("scrape", text -> HttpAccess.url(text.replace(HOST, host)))));
        return urls;
    }
}
