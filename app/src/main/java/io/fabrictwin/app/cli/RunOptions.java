package io.fabrictwin.app.cli;

import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.schemas.fabric.PlannedCable;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Scope;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that pick a store, and one fabric and run in it. */
final class RunOptions {
    @Mixin
    StoreOptions store;

    @Option(
            names = "--fabric",
            paramLabel = "NAME",
            description = "The fabric. Default: the config's, or else that of the run.")
    @Nullable
    String fabric;

    @Option(
            names = "--run",
            paramLabel = "NAME",
            description = "The run. Default: live, or else the newest demo or import.")
    @Nullable
    String run;

    /** The config's cabling plan, unless the run is another fabric's, whose parts may have the same names. */
    List<PlannedCable> plan(StoredRun stored) {
        return stored.scope().fabric().equals(store.config().fabric())
                ? store.config().settings().plan()
                : List.of();
    }

    StoredRun select(OpenStore open) {
        List<Scope> all = open.store().runs();
        String wanted =
                fabric != null ? fabric : store.hasConfigFile() ? store.config().fabric() : null;
        List<Scope> ofFabric = all.stream()
                .filter(scope -> wanted == null || scope.fabric().equals(wanted))
                .toList();
        if (fabric != null && ofFabric.isEmpty()) {
            throw unknown("fabric", fabric, all.stream().map(Scope::fabric));
        }
        List<Scope> named = ofFabric.stream()
                .filter(scope -> scope.run().equals(Objects.requireNonNullElse(run, Scope.LIVE)))
                .toList();
        if (named.size() > 1) {
            throw new BadInputException("the store holds several fabrics: choose with --fabric from "
                    + named.stream().map(Scope::fabric).sorted().limit(10).collect(Collectors.joining(", ")));
        }
        if (run != null && named.isEmpty()) {
            throw unknown("run", run, ofFabric.stream().map(Scope::run));
        }
        Scope fallback = Scope.live(Objects.requireNonNullElse(wanted, Scope.DEFAULT_FABRIC));
        return open.store()
                .run(Stream.concat(named.stream(), ofFabric.stream())
                        .findFirst()
                        .orElse(fallback));
    }

    private static BadInputException unknown(String what, String name, Stream<String> known) {
        return new BadInputException("the store holds no " + what + " " + Text.quote(name)
                + Nearest.hint(name, known.distinct().toList(), 3));
    }
}
