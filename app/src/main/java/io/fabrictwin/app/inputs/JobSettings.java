package io.fabrictwin.app.inputs;

import io.fabrictwin.collectors.prometheus.HttpAccess;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.operations.schedulers.JobListing;
import io.fabrictwin.operations.schedulers.JobSource;
import io.fabrictwin.operations.schedulers.SchedulerCommand;
import io.fabrictwin.schemas.input.UnavailableException;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The config's {@code jobs}: the scheduler to follow, if any. */
public record JobSettings(@Nullable JobSource source, Duration interval) {
    private static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(30);

    /** Where the jobs come from. */
    private enum Origin {
        NONE,
        SACCT,
        SQUEUE,
        KUBECTL,
        KUBE_STATE_METRICS
    }

    public static JobSettings read(YamlSection jobs) {
        Duration interval = jobs.duration("interval", DEFAULT_INTERVAL);
        if (interval.toSeconds() < 1 || interval.toHours() > 1) {
            throw jobs.error("interval", "must be from 1s to 1h");
        }
        Origin origin = jobs.choice("source", Origin.NONE);
        return new JobSettings(
                switch (origin) {
                    case NONE -> null;
                    case KUBE_STATE_METRICS ->
                        kubeStateMetrics(jobs.value("url", HttpAccess::url), HttpAccess.read(jobs));
                    default ->
                        new SchedulerCommand(
                                SchedulerCommand.Program.valueOf(origin.name()),
                                via(jobs.texts("via")),
                                jobs.duration("timeout", Duration.ofMinutes(1)));
                },
                interval);
    }

    /** One line is split at its spaces. A list is taken word by word. */
    private static List<String> via(List<String> words) {
        return words.size() == 1 ? List.of(words.get(0).strip().split(" +")) : words;
    }

    private static JobSource kubeStateMetrics(URI url, HttpAccess access) {
        HttpClient client = access.client().build();
        return lookBack -> {
            try {
                return JobListing.ofKubeStateMetrics(access.await(client, url, JobListing.MAX_MIB));
            } catch (UnavailableException e) {
                throw new UnavailableException(
                        "kube-state-metrics at " + url.getRawAuthority() + " " + e.getMessage(), e);
            }
        };
    }
}
