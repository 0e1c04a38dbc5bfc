package io.fabrictwin.emulator.dialect.yang;

import io.fabrictwin.emulator.dialect.model.Paths;
import io.fabrictwin.emulator.dialect.model.Poller;
import io.fabrictwin.emulator.dialect.model.Row;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A list or container of a YANG tree, with an entry for each row of one kind.
 *
 * @param pathOf the entry's path, from the row's name
 * @param cache gives the readings that the box holds, from the present ones
 */
record Branch(
        String origin,
        Kind kind,
        Function<String, List<PathElem>> pathOf,
        List<Leaf> leaves,
        UnaryOperator<Frame> cache) {
    /** A leaf, by its path below the entry and the YANG module that defines it. */
    record Leaf(String module, Path path, Reading reading) {
        static Leaf of(String module, String path, Reading reading) {
            return new Leaf(module, Path.newBuilder().addAllElem(Paths.of(path)).build(), reading);
        }

        static Leaf of(String module, String path, Metric metric) {
            return of(module, path, row -> row.value(metric));
        }
    }

    /**
     * Gives a {@link Long} for 64 bits, an {@link Integer} for fewer, a {@link Double} for a decimal, a {@link Boolean}, {@link String}, {@link Identity} or
     * {@link KeylessList}, or null to leave the leaf out.
     */
    interface Reading {
        @Nullable
        Object of(Row row);
    }

    /** A YANG identity, which JSON_IETF spells with its module. */
    record Identity(String module, String name) {}

    /** A list whose entries are told apart by their order alone. Each has its leaves by name. */
    record KeylessList(List<Map<String, Object>> entries) {}

    static Branch of(String origin, Kind kind, Function<String, List<PathElem>> pathOf, Leaf... leaves) {
        return new Branch(origin, kind, pathOf, List.of(leaves), UnaryOperator.identity());
    }

    /** The same, as of the poller's last poll. */
    Branch polledBy(Poller poller) {
        return new Branch(origin, kind, pathOf, leaves, poller::latest);
    }
}
