package io.fabrictwin.emulator.dialect.yang;

import io.fabrictwin.emulator.dialect.model.Answers;
import io.fabrictwin.emulator.dialect.model.Paths;
import io.fabrictwin.emulator.dialect.model.Row;
import io.fabrictwin.emulator.dialect.yang.Branch.Identity;
import io.fabrictwin.emulator.dialect.yang.Branch.Leaf;
import io.fabrictwin.gnmi.wire.ModelData;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The standard models of a system and its Ethernet ports. */
final class OpenConfigTree {
    static final String INTERFACES = "openconfig-interfaces";
    static final String ETHERNET = "openconfig-if-ethernet";
    static final String SYSTEM = "openconfig-system";
    static final String LLDP = "openconfig-lldp";
    static final long GIGABIT_BPS = 1_000_000_000L;
    private static final long SECOND_NS = 1_000_000_000L;
    private static final Set<Long> NAMED_GIGABITS = Set.of(1L, 5L, 10L, 25L, 40L, 50L, 100L, 200L, 400L, 600L, 800L);

    private OpenConfigTree() {}

    /** A vendor's models, and the standard ones. */
    static List<ModelData> withModels(String organization, String... names) {
        List<ModelData> models = new ArrayList<>(Answers.models(organization, names));
        models.addAll(Answers.models("OpenConfig working group", INTERFACES, ETHERNET, SYSTEM));
        return models;
    }

    static Branch system(String origin, String hostname) {
        return Branch.of(
                origin,
                Kind.DEVICE,
                name -> Paths.of("system"),
                Leaf.of(SYSTEM, "state/hostname", row -> hostname),
                Leaf.of(SYSTEM, "state/up-time", row -> row.number(Metric.UPTIME_S) * SECOND_NS),
                Leaf.of(SYSTEM, "state/boot-time", OpenConfigTree::bootTimeNs));
    }

    /** The ports' state, under the names that {@code spelling} gives them. */
    static Branch state(String origin, UnaryOperator<String> spelling, LongFunction<Identity> speed) {
        return interfaces(
                origin,
                spelling,
                Leaf.of(INTERFACES, "state/name", row -> spelling.apply(row.name())),
                Leaf.of(INTERFACES, "state/admin-status", row -> row.isShut() ? "DOWN" : "UP"),
                Leaf.of(INTERFACES, "state/oper-status", row -> row.is(Metric.UP) ? "UP" : "DOWN"),
                Leaf.of(ETHERNET, "ethernet/state/port-speed", row -> speed.apply(row.number(Metric.SPEED_BPS))));
    }

    static Branch counters(String origin, UnaryOperator<String> spelling) {
        return interfaces(
                origin,
                spelling,
                Leaf.of(INTERFACES, "state/counters/in-octets", Metric.IN_BYTES),
                Leaf.of(INTERFACES, "state/counters/out-octets", Metric.OUT_BYTES),
                Leaf.of(ETHERNET, "ethernet/state/counters/in-crc-errors", Metric.CRC_ERRORS));
    }

    /** State, counters and more, with one notification for each port. */
    static Branch ports(UnaryOperator<String> spelling, LongFunction<Identity> speed, Leaf... more) {
        String origin = PathPattern.DEFAULT_ORIGIN;
        return interfaces(
                origin,
                spelling,
                Stream.of(
                                state(origin, spelling, speed).leaves(),
                                counters(origin, spelling).leaves(),
                                List.of(more))
                        .flatMap(List::stream)
                        .toArray(Leaf[]::new));
    }

    /** The host that LLDP hears on each port that is up. */
    static Branch lldp(UnaryOperator<String> spelling) {
        return Branch.of(
                PathPattern.DEFAULT_ORIGIN,
                Kind.PORT,
                name -> Paths.of("lldp/interfaces/interface[name]/neighbors/neighbor[id]", spelling.apply(name), "1"),
                Leaf.of(LLDP, "state/system-name", row -> row.neighbour(Endpoint::device)),
                Leaf.of(LLDP, "state/port-id", row -> row.neighbour(Endpoint::name)));
    }

    /** Devices boot on a whole second of their clock, so this holds still between samples. */
    static long bootTimeNs(Row device) {
        return (device.timeNs() / SECOND_NS - device.number(Metric.UPTIME_S)) * SECOND_NS;
    }

    static Identity speed(long speedBps) {
        boolean named = speedBps % GIGABIT_BPS == 0 && NAMED_GIGABITS.contains(speedBps / GIGABIT_BPS);
        return new Identity(ETHERNET, named ? "SPEED_" + speedBps / GIGABIT_BPS + "GB" : "SPEED_UNKNOWN");
    }

    private static Branch interfaces(String origin, UnaryOperator<String> spelling, Leaf... leaves) {
        return Branch.of(
                origin, Kind.PORT, name -> Paths.of("interfaces/interface[name]", spelling.apply(name)), leaves);
    }
}
