package io.fabrictwin.analytics.streams;

import io.fabrictwin.analytics.kafka.Envelopes;
import io.fabrictwin.analytics.kafka.TelemetryEntry;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.pipeline.Envelope;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.Twin;
import io.fabrictwin.twin.topology.KnownFabric;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that follows from one run's records: its twin, and the watch on its collectors. A snapshot is a copy of this. */
final class RunState {
    /** Takes what a record leads to. */
    interface Output {
        void results(Results results);

        /** A timeout that the twin has taken already. The store needs it too, for replays. */
        void timeout(Tick tick);
    }

    /** Holds the output of the present record, and so is in no snapshot. */
    private static final class Forward implements Consumer<Results> {
        transient @Nullable Output output;

        @Override
        public void accept(Results results) {
            Objects.requireNonNull(output).results(results);
        }
    }

    private final Forward forward = new Forward();
    private final CollectorWatch watch = new CollectorWatch();
    private final Twin twin;
    private boolean configured;

    /** The settings are null where none have come yet. */
    RunState(Scope scope, @Nullable FabricSettings settings, KnownFabric known) {
        twin = new Twin(scope, settings == null ? FabricSettings.DEFAULT : settings, known, forward);
        configured = settings != null;
    }

    void accept(TelemetryEntry entry, Output output) {
        forward.output = output;
        boolean live = entry.run().isLive();
        for (Tick timeout : live ? watch.logged(entry.loggedMs()) : List.<Tick>of()) {
            twin.accept(timeout);
            output.timeout(timeout);
        }
        Envelope envelope = entry.envelope();
        if (envelope != null && envelope.hasSettings() && !(configured && envelope.getRepeated())) {
            twin.configure(Envelopes.decode(envelope.getSettings()));
            configured = true;
        }
        if (envelope != null && envelope.hasHosts()) {
            twin.setHosts(envelope.getHosts().getHostByPortMap());
        }
        Telemetry telemetry = entry.telemetry();
        if (live && telemetry instanceof Tick tick) {
            if (tick.type() == Tick.Type.TIMEOUT) {
                return;
            }
            watch.heard(tick);
            if (entry.aheadNs() > 0) {
                twin.warn(
                        "the clock of collector " + tick.collector() + " is about " + Math.round(entry.aheadNs() / 60e9)
                                + " min ahead of Kafka's, which is used in its place: check their time service");
            }
        }
        if (telemetry != null) {
            twin.accept(telemetry);
        }
    }

    boolean wantsProbe(long idleMs) {
        return watch.wantsProbe(idleMs);
    }

    void restored() {
        twin.restored();
    }
}
