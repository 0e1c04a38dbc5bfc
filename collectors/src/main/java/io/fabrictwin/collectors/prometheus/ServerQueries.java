package io.fabrictwin.collectors.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.formats.prometheus.SeriesSink;
import io.fabrictwin.schemas.telemetry.Frame;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Asks a server for its newest raw samples, so that each keeps the time of its own scrape. Not thread-safe. */
final class ServerQueries {
    static final int MAX_ANSWER_MIB = 256;

    /** A sample is stamped when its scrape begins, and can be queried only once that has ended. */
    private static final Duration SCRAPE_LAG = Duration.ofSeconds(15);

    private final PrometheusSource source;
    private final Tally tally;
    /** For each rule, the time of each instance's newest sample. Answers overlap, and no sample is taken twice. */
    private final Map<SeriesRule, Map<String, Long>> takenNs = new HashMap<>();

    ServerQueries(PrometheusSource source, Tally tally) {
        this.source = source;
        this.tally = tally;
    }

    /** What is new since the last call. Throws {@link UnavailableException} or {@link BadInputException}. */
    List<Frame> ask(HttpClient client) {
        HostSamples samples =
                new HostSamples(source.profile(), new HostSamples.Naming("", source.hostLabel(), ""), 0, tally);
        Map<SeriesRule, Map<String, Long>> newestNs = new HashMap<>();
        // One query for each rule keeps the answers small.
        for (SeriesRule rule : source.profile().rules()) {
            NewSamples fresh = new NewSamples(rule, samples);
            try (InputStream answer = source.access().await(client, url(rule), MAX_ANSWER_MIB)) {
                QueryAnswer.read(answer, fresh);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            newestNs.put(rule, fresh.newestNs);
        }
        takenNs.putAll(newestNs);
        return samples.frames();
    }

    /** Whether the last answers held any series at all. */
    boolean sawSeries() {
        return takenNs.values().stream().anyMatch(instances -> !instances.isEmpty());
    }

    private URI url(SeriesRule rule) {
        String query = "{__name__=~`%s`,%s}[%ds]"
                .formatted(
                        rule.from().pattern(),
                        source.selector(),
                        source.interval().plus(SCRAPE_LAG).toSeconds());
        return URI.create(String.valueOf(source.urls().get("")).replaceFirst("/*(\\?.*)?$", "") + "/api/v1/query?query="
                + URLEncoder.encode(query, UTF_8));
    }

    private final class NewSamples implements SeriesSink {
        final Map<String, Long> newestNs = new HashMap<>();
        private final SeriesRule rule;
        private final HostSamples samples;

        NewSamples(SeriesRule rule, HostSamples samples) {
            this.rule = rule;
            this.samples = samples;
        }

        /** A name that two rules match comes in both answers. */
        @Override
        public boolean wants(String name) {
            return rule.equals(source.profile().ruleFor(name));
        }

        @Override
        public void accept(String name, Map<String, String> labels, double value, long timeNs) {
            String instance = labels.get("job") + "|" + labels.get("instance") + "|"
                    + labels.get(
                            rule.hostLabels().isEmpty() ? "" : rule.hostLabels().get(0));
            newestNs.merge(instance, timeNs, Math::max);
            if (timeNs > takenNs.getOrDefault(rule, Map.of()).getOrDefault(instance, 0L)) {
                samples.accept(name, labels, value, timeNs);
            }
        }

        @Override
        public void bad(String problem) {
            samples.bad(problem);
        }
    }
}
