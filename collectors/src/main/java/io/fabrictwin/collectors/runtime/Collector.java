package io.fabrictwin.collectors.runtime;

import io.fabrictwin.collectors.names.Directory;
import io.fabrictwin.collectors.names.ProtocolJoin;
import io.fabrictwin.collectors.session.Session;
import io.fabrictwin.collectors.session.Source;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Collects from its shard's targets until it is closed. The sink gets frames, each target's status at the end of
 * every window, and ticks. It is called by one thread at a time, in order of arrival. It must not block, and
 * returns false for a record that it had to drop.
 */
public final class Collector implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Collector.class);
    private static final Duration WATCH_PERIOD = Duration.ofMillis(500);

    private final CollectorSettings settings;
    private final Map<Key, Running> running = new LinkedHashMap<>();
    private final Set<TargetSink> targetSinks = ConcurrentHashMap.newKeySet();
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(2, Collector::daemon);
    private final Directory directory = new Directory();
    private final TelemetryEmitter emitter;
    private final TargetSink.Shared shared;
    private boolean closed;

    private record Key(String device, String protocol) {}

    private record Running(Source source, TargetSink targetSink, Session session) {}

    public Collector(CollectorSettings settings, Predicate<Telemetry> sink) {
        this(settings, sink, new SteadyClock(Collector::wallClockNs, System::nanoTime));
    }

    private Collector(CollectorSettings settings, Predicate<Telemetry> sink, SteadyClock clock) {
        this(
                settings,
                record ->
                        sink.test(record instanceof TargetStatus status ? status.orError(clock.recentStep()) : record),
                (LongSupplier) clock);
    }

    Collector(CollectorSettings settings, Predicate<Telemetry> sink, LongSupplier clockNs) {
        this.settings = settings;
        emitter = new TelemetryEmitter(settings.name(), settings.interval().toNanos(), clockNs, sink, targetSinks);
        shared = new TargetSink.Shared(
                settings.interval(), clockNs, emitter, timer, new ConcurrentHashMap<>(), new ConcurrentHashMap<>());
        settings.aliases().forEach(directory::declare);
        shared.instances().put(Directory.class, directory);
        timer.setRemoveOnCancelPolicy(true);
        timer.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
    }

    /**
     * Sends the first tick, starts the sessions and returns.
     *
     * @throws BadInputException where the targets file is missing or wrong
     */
    public synchronized void start() {
        TargetsFile file = settings.targetsFile();
        List<Target> fromFile = file == null ? List.of() : file.read();
        emitter.open();
        follow(fromFile);
        timer.execute(this::tick);
        if (file != null) {
            later(() -> watch(file), WATCH_PERIOD.toNanos());
        }
    }

    /** Stops the sessions, and sends the last tick. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        running.values().forEach(each -> each.session().close());
        emitter.close();
        timer.shutdownNow();
        for (Object resource : shared.instances().values()) {
            if (resource instanceof AutoCloseable closeable) {
                try {
                    closeable.close();
                } catch (Exception e) {
                    LOG.warn("could not close {}: {}", resource.getClass().getSimpleName(), e.toString());
                }
            }
        }
    }

    private void tick() {
        long waitNs = settings.interval().toNanos();
        try {
            waitNs = emitter.tick();
        } catch (RuntimeException e) {
            LOG.warn("could not send a tick: {}", e.toString());
        }
        later(this::tick, waitNs);
    }

    private synchronized void watch(TargetsFile file) {
        later(() -> watch(file), WATCH_PERIOD.toNanos());
        try {
            if (!closed && file.hasChanged()) {
                follow(file.read());
            }
        } catch (BadInputException e) {
            LOG.warn("{}; the targets stay as they were", e.getMessage());
        }
    }

    /** Starts and stops sessions to match the targets. One in the config wins over its namesake in the file. */
    private void follow(List<Target> fromFile) {
        Map<String, Target> targets = new LinkedHashMap<>();
        Stream.concat(settings.targets().stream(), fromFile.stream())
                .filter(settings::owns)
                .forEach(target -> targets.putIfAbsent(target.name(), target));
        Map<Key, Source> wanted = new LinkedHashMap<>();
        targets.forEach((name, target) ->
                target.sources().forEach(source -> wanted.put(new Key(name, source.protocol()), source)));

        for (Key key : List.copyOf(running.keySet())) {
            Running old = Objects.requireNonNull(running.get(key));
            if (!old.source().equals(wanted.get(key))) {
                running.remove(key);
                old.session().close();
                targetSinks.remove(old.targetSink());
                old.targetSink().remove();
                if (!wanted.containsKey(key)) {
                    emitter.sendStatus(old.targetSink());
                }
                if (!targets.containsKey(key.device())) {
                    directory.forget(key.device());
                }
            }
        }
        Set<String> withBoth = targets.values().stream()
                .filter(target -> target.sources().size() > 1)
                .map(Target::name)
                .collect(Collectors.toSet());
        shared.joins().keySet().retainAll(withBoth);
        withBoth.forEach(name -> shared.joins().computeIfAbsent(name, ProtocolJoin::new));
        wanted.forEach((key, source) -> running.computeIfAbsent(key, unused -> {
            TargetSink targetSink = new TargetSink(key.device(), key.protocol(), shared);
            targetSinks.add(targetSink);
            return new Running(source, targetSink, source.start(targetSink));
        }));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The tasks handle their own failures.
    private void later(Runnable task, long delayNs) {
        timer.schedule(task, delayNs, TimeUnit.NANOSECONDS);
    }

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "collector-timer");
        thread.setDaemon(true);
        return thread;
    }

    private static long wallClockNs() {
        return ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
    }
}
