package io.fabrictwin.emulator.dialect;

import io.fabrictwin.emulator.dialect.Branch.Identity;
import io.fabrictwin.emulator.dialect.Branch.Leaf;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.wire.gnmi.ModelData;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The standard models of a system and its Ethernet ports. */
final class OpenConfigTree {
    static final String INTERFACES = "openconfig-interfaces";
    static final String ETHERNET = "openconfig-if-ethernet";
    private static final String SYSTEM = "openconfig-system";
    private static final long SECOND_NS = 1_000_000_000L;
    private static final long GIGABIT_BPS = 1_000_000_000L;
    private static final Set<Long> NAMED_GIGABITS = Set.of(1L, 5L, 10L, 25L, 40L, 50L, 100L, 200L, 400L, 600L, 800L);

    private OpenConfigTree() {}

    static List<ModelData> models(ModelData... others) {
        List<ModelData> models = new ArrayList<>(List.of(others));
        for (String name : List.of(INTERFACES, ETHERNET, SYSTEM)) {
            models.add(TreeModel.model(name, "OpenConfig working group", ""));
        }
        return models;
    }

    static Branch system() {
        return new Branch(
                PathPattern.DEFAULT_ORIGIN,
                Kind.DEVICE,
                name -> Paths.of("system"),
                List.of(
                        Leaf.of(SYSTEM, "state/hostname", row -> row.frame().device()),
                        Leaf.of(SYSTEM, "state/up-time", row -> row.number(Metric.UPTIME_S) * SECOND_NS),
                        Leaf.of(SYSTEM, "state/boot-time", OpenConfigTree::bootTimeNs)));
    }

    /** The ports, under the names that {@code spelling} gives them. */
    static Branch interfaces(UnaryOperator<String> spelling, Leaf... more) {
        List<Leaf> leaves = new ArrayList<>(List.of(
                Leaf.of(INTERFACES, "state/name", row -> spelling.apply(row.name())),
                Leaf.of(INTERFACES, "state/admin-status", row -> "UP"),
                Leaf.of(INTERFACES, "state/oper-status", row -> row.is(Metric.UP) ? "UP" : "DOWN"),
                Leaf.of(INTERFACES, "state/counters/in-octets", Metric.IN_BYTES),
                Leaf.of(INTERFACES, "state/counters/out-octets", Metric.OUT_BYTES),
                Leaf.of(ETHERNET, "ethernet/state/port-speed", row -> speed(row.number(Metric.SPEED_BPS))),
                Leaf.of(ETHERNET, "ethernet/state/counters/in-crc-errors", Metric.CRC_ERRORS)));
        leaves.addAll(List.of(more));
        return new Branch(
                PathPattern.DEFAULT_ORIGIN,
                Kind.PORT,
                name -> Paths.of("interfaces/interface[name]", spelling.apply(name)),
                leaves);
    }

    /** Devices boot on a whole second of their clock, so this holds still between samples. */
    private static long bootTimeNs(Row device) {
        return (device.timeNs() / SECOND_NS - device.number(Metric.UPTIME_S)) * SECOND_NS;
    }

    private static Identity speed(long speedBps) {
        boolean named = speedBps % GIGABIT_BPS == 0 && NAMED_GIGABITS.contains(speedBps / GIGABIT_BPS);
        return new Identity(ETHERNET, named ? "SPEED_" + speedBps / GIGABIT_BPS + "GB" : "SPEED_UNKNOWN");
    }
}
