package io.fabrictwin.twin;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.names.NameResolver;
import io.fabrictwin.twin.time.Window;
import io.fabrictwin.twin.time.WindowAssembler;
import io.fabrictwin.twin.topology.KnownFabric;
import io.fabrictwin.twin.topology.Topology;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One fabric's twin: telemetry in, results out. The same records always give the same results. Not thread-safe.
 *
 * <p>A host may save a twin by copying its fields, and must then call {@link #restored} on the copy. So the engine's
 * classes keep no lambda in a field, and no result depends on the order of a hash table that outlives a window.
 */
public final class Twin {
    public static final int RESULTS_VERSION = 1;

    private final Scope scope;
    private final Consumer<Results> out;
    private final Warnings warnings = new Warnings();
    private final NameResolver names = new NameResolver();
    private FabricSettings settings;
    private Map<String, String> hostByPort = Map.of();
    private WindowAssembler arrivals = new WindowAssembler();
    private DeviceTwins devices;
    private FabricTwin fabric;

    public Twin(Scope scope, FabricSettings settings, Consumer<Results> out) {
        this(scope, settings, KnownFabric.NOTHING, out);
    }

    /** Goes on from what an earlier twin of the fabric knew. */
    public Twin(Scope scope, FabricSettings settings, KnownFabric known, Consumer<Results> out) {
        this.scope = scope;
        this.settings = settings;
        this.out = out;
        devices = new DeviceTwins(settings);
        fabric = new FabricTwin(scope, settings, known);
    }

    /** Results come out before this returns, for each window that the record closes: the fabric's own come last. */
    public void accept(Telemetry record) {
        if (record instanceof Frame frame && frame.isOfHost()) {
            devices.nics().add(frame);
            return;
        }
        if (!(record instanceof Tick tick)) {
            arrivals.add(record);
            return;
        }
        long backNs = arrivals.stepBackNs(tick);
        if (backNs > 0) {
            warn("the clock of collector " + tick.collector() + " went back by " + Math.round(backNs / 1e9)
                    + " s: check its time service");
            arrivals = new WindowAssembler();
            relearn();
        }
        arrivals.add(tick);
        for (WindowAssembler.Closed next; (next = arrivals.close()) != null; ) {
            close(next);
        }
    }

    /** New settings apply from the next window. The twin keeps its cables and incidents, and learns its baselines again. */
    public void configure(FabricSettings next) {
        if (!next.equals(settings)) {
            settings = next;
            relearn();
        }
    }

    /** Takes the host behind each port, a port being {@code device|name}. It applies from the next window. */
    public void setHosts(Map<String, String> next) {
        hostByPort = new TreeMap<>(next);
    }

    /** Adds to the warnings of the next windows. */
    public void warn(String warning) {
        warnings.add(warning);
    }

    /** The fabric as of the last closed window. */
    public Topology topology() {
        return fabric.fabric().topology();
    }

    /** The far end that a link last named, even if its own name became known only after that. */
    public @Nullable Endpoint peerOf(Endpoint link) {
        return names.peerOf(link);
    }

    public void restored() {
        fabric.fabric().relink();
    }

    private void close(WindowAssembler.Closed closed) {
        Window window = closed.window();
        Results empty = Results.newBuilder()
                .setVersion(RESULTS_VERSION)
                .setFabric(scope.fabric())
                .setRun(scope.run())
                .setWindowEndNs(window.endNs())
                .setWindowNs(window.lengthNs())
                .build();
        if (closed.dropped() > 0) {
            warnings.dropped(closed.dropped(), "samples were dropped: a collector sends them, and ends no window");
        }
        devices.nics().open(window, hostByPort);
        DeviceTwins.News news = devices.close(
                window,
                names.resolve(window, closed.records(), warnings::failedOn),
                empty,
                device -> out.accept(fabric.withRisks(device)),
                warnings);
        Results.Builder results = empty.toBuilder();
        List<Incident> open = fabric.openIncidents();
        try {
            fabric.fabric().setHosts(hostByPort);
            fabric.close(window, news, results);
        } catch (RuntimeException e) {
            String reason = "the twin failed on a window, and learns the fabric again: "
                    + e.getClass().getSimpleName();
            warnings.dropped(1, reason);
            fabric = new FabricTwin(scope, settings, fabric.fabric().known(open));
            results = empty.toBuilder().setOverview(FabricWindow.newBuilder().setReason(reason));
        }
        warnings.report(window, results.getOverviewBuilder());
        out.accept(results.build());
    }

    private void relearn() {
        devices = new DeviceTwins(settings);
        fabric = new FabricTwin(scope, settings, fabric.fabric().known(fabric.openIncidents()));
    }
}
