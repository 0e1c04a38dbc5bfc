package io.fabrictwin.emulator.dialect;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.wire.gnmi.Path;
import io.fabrictwin.schemas.wire.gnmi.PathElem;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A list or container of a YANG tree, with an entry for each row of one kind.
 *
 * @param pathOf the entry's path, from the row's name
 */
record Branch(String origin, Kind kind, Function<String, List<PathElem>> pathOf, List<Leaf> leaves) {
    /** A leaf, by its path below the entry and the YANG module that defines it. */
    record Leaf(String module, Path path, Reading reading) {
        static Leaf of(String module, String path, Reading reading) {
            return new Leaf(module, Path.newBuilder().addAllElem(Paths.of(path)).build(), reading);
        }

        static Leaf of(String module, String path, Metric metric) {
            return of(module, path, row -> row.value(metric));
        }
    }

    /** Gives a {@link Long}, {@link Boolean}, {@link String} or {@link Identity}, or null to leave the leaf out. */
    interface Reading {
        @Nullable
        Object of(Row row);
    }

    /** A YANG identity, which JSON_IETF spells with its module. */
    record Identity(String module, String name) {}
}
