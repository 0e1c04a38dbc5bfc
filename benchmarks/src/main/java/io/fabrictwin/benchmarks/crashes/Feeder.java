package io.fabrictwin.benchmarks.crashes;

import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.TelemetryPublisher;
import io.fabrictwin.emulator.live.DemoScenario;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Publishes the demo's small fabric as a live collector would, a window at a time. A seed always gives the same. */
final class Feeder implements AutoCloseable {
    private final VirtualRun run;
    private final TelemetryPublisher publisher;
    private volatile @Nullable Tick last;

    Feeder(KafkaCluster cluster, Scope scope, long seed) {
        run = new VirtualRun(DemoScenario.of(Preset.named("small"))
                .withSeed(seed)
                .withDuration(Duration.ofDays(1).toNanos()));
        publisher = TelemetryPublisher.start(cluster, new RunKey(scope, ""), run.settings());
        sendWindow();
    }

    void sendWindow() {
        Telemetry record;
        do {
            record = Objects.requireNonNull(run.next());
            publisher.put(record);
        } while (!(record instanceof Tick));
        last = (Tick) record;
    }

    /** The end of the last window sent. */
    long sentThroughNs() {
        return Objects.requireNonNull(last).arrivalNs();
    }

    @Override
    public void close() {
        Tick tick = Objects.requireNonNull(last);
        publisher.put(new Tick(tick.collector(), tick.arrivalNs(), tick.windowNs(), Tick.Type.END));
        publisher.flush();
        publisher.close();
    }
}
