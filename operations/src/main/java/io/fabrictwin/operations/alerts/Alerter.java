package io.fabrictwin.operations.alerts;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.operations.cabling.CableAdvice;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Incident;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the alerts of one fabric's live run, with a thread for each receiver, so that one that hangs delays no other. */
public final class Alerter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Alerter.class);
    private static final Duration PAUSE = Duration.ofSeconds(2);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    /**
     * The jobs and the cable that an incident touches.
     *
     * @param avoidHosts a Slurm host list; empty where there is none to avoid
     */
    public record Touched(List<String> jobs, String avoidHosts, CableAdvice cable) {}

    /** Finds what an incident touches. */
    public interface JobLookup {
        Touched touchedBy(Incident incident);
    }

    private final CountDownLatch stop = new CountDownLatch(1);
    private final List<Thread> threads = new ArrayList<>();
    private final LongAdder failures = new LongAdder();

    private Alerter() {}

    /**
     * Only a fabric's live run can alert: never an import, a replay or the demo.
     *
     * @param console where alerts link to, with no slash at its end
     * @param isSender whether this process is the one that sends just now, where several share the work
     */
    public static Alerter start(
            AlertSettings settings,
            Store store,
            String fabric,
            @Nullable URI console,
            JobLookup jobs,
            BooleanSupplier isSender) {
        Alerter alerter = new Alerter();
        Maintenance maintenance = new Maintenance(settings.maintenanceFile(), store, Scope.live(fabric));
        for (Receiver receiver : settings.receivers()) {
            HttpClient client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(Receiver.TIMEOUT)
                    .build();
            AlertSender sender =
                    new AlertSender(receiver, client, store, Scope.live(fabric), maintenance, jobs, console);
            Thread thread = new Thread(() -> alerter.keepDelivering(receiver, sender, isSender), "alerts");
            thread.setDaemon(true);
            thread.start();
            alerter.threads.add(thread);
        }
        return alerter;
    }

    /** How many rounds of delivery have failed. */
    public long failures() {
        return failures.sum();
    }

    /** Lets a round finish, so that what it posted is also logged. */
    @Override
    public void close() {
        stop.countDown();
        try {
            for (Thread thread : threads) {
                thread.join(Receiver.TIMEOUT.toMillis());
                thread.interrupt();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void keepDelivering(Receiver receiver, AlertSender sender, BooleanSupplier isSender) {
        long pauseMs = PAUSE.toMillis();
        try {
            do {
                boolean wasFailing = pauseMs > PAUSE.toMillis();
                try {
                    if (isSender.getAsBoolean()) {
                        sender.deliver(Instant.now());
                    }
                    if (wasFailing) {
                        LOG.info("alerts reach the {} again", receiver);
                    }
                    pauseMs = PAUSE.toMillis();
                } catch (IOException | RuntimeException e) {
                    failures.increment();
                    if (!wasFailing) {
                        LOG.warn("alerts cannot be sent to the {}, and will be retried: {}", receiver, reason(e));
                    }
                    pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE.toMillis());
                }
            } while (!stop.await(pauseMs, TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Only messages that cannot hold the URL are passed on. */
    private static String reason(Exception e) {
        return e instanceof IOException || e instanceof UnavailableException
                ? Objects.requireNonNullElse(e.getMessage(), "no connection")
                : e.getClass().getSimpleName();
    }
}
