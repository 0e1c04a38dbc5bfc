package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.session.Feature;
import io.fabrictwin.collectors.session.ProbeResult;
import io.fabrictwin.collectors.session.SampleSink;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.gnmi.wire.ModelData;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.Frame;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Reads a box as a session would, until it has sent its whole state. It streams, since not every box serves ONCE. */
final class GnmiProbe implements SampleSink {
    private static final int ORGANIZATIONS_SHOWN = 3;

    private final String device;
    private final ScheduledExecutorService timer;
    private final Tally tally = new Tally();
    private final List<Frame> frames = Collections.synchronizedList(new ArrayList<>());
    private final List<String> notes = new CopyOnWriteArrayList<>();

    private GnmiProbe(String device, ScheduledExecutorService timer) {
        this.device = device;
        this.timer = timer;
    }

    static ProbeResult read(GnmiSource source, String device) {
        ScheduledExecutorService timer = new ScheduledThreadPoolExecutor(1, new ThreadPoolExecutor.DiscardPolicy());
        try {
            return new GnmiProbe(device, timer).read(source);
        } catch (Failure e) {
            throw new UnavailableException("gNMI at " + source.address() + ": " + e.reason(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException("the probe was interrupted", e);
        } finally {
            timer.shutdownNow();
        }
    }

    private ProbeResult read(GnmiSource source) throws Failure, InterruptedException {
        try (Connection connection = Connection.to(source, source.options().keepalive())) {
            ConnectionAttempt attempt = new ConnectionAttempt(connection, this);
            try (attempt) {
                attempt.stopAwaitingNames();
                if (!attempt.sync()) {
                    notes.add(attempt.unsynced());
                }
            }
            notes.addAll(attempt.refusals());
            notes.addAll(attempt.plan().profile().notes());
            notes.addAll(attempt.assumptions());
            if (Feature.CAPACITY.missingFrom(frames).equals(List.of("link speed_bps"))) {
                notes.add("The box gives no speed for its fabric links. Set link-speed on its target.");
            }
            return new ProbeResult(
                    source.protocol(),
                    identity(attempt),
                    attempt.plan().profile().name(),
                    frames,
                    tally,
                    notes,
                    attempt.plan().profile().advice());
        }
    }

    private static String identity(ConnectionAttempt attempt) {
        String organizations = attempt.capabilities.getSupportedModelsList().stream()
                .map(ModelData::getOrganization)
                .filter(name -> !name.isBlank())
                .distinct()
                .limit(ORGANIZATIONS_SHOWN)
                .collect(Collectors.joining(", "));
        return ("gNMI " + attempt.capabilities.getGNMIVersion()).strip() + " in "
                + attempt.plan().encoding().name().toLowerCase(Locale.ROOT)
                + (organizations.isEmpty() ? "" : ", with models of " + organizations);
    }

    @Override
    public String device() {
        return device;
    }

    @Override
    public Duration interval() {
        return Duration.ofSeconds(10);
    }

    @Override
    public long nowNs() {
        return ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
    }

    @Override
    public void send(Frame frame) {
        frames.add(frame);
    }

    @Override
    public void connected() {}

    @Override
    public void synced() {}

    @Override
    public void disconnected(String reason) {}

    @Override
    public void problem(String reason) {
        notes.add(reason);
    }

    @Override
    public void clockSkew(long skewNs) {}

    @Override
    public Tally tally() {
        return tally;
    }

    @Override
    public ScheduledExecutorService timer() {
        return timer;
    }

    @Override
    public <T> T shared(Class<T> type, Supplier<T> factory) {
        return factory.get();
    }
}
