package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.Wiring;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.twin.topology.Capacity;
import io.fabrictwin.twin.topology.Topology;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The learned fabric, with any changes made to it. Immutable, but for what it computes once on demand. */
final class Fabric {
    private static final int HINTS = 3;

    /** Every device and cable, working or not. */
    private final Wiring wiring;

    private final Pods pods;
    private final List<Cable> live;

    /** The devices and ports that a change takes out by name. */
    private final Set<String> removed;

    private @Nullable Capacity capacity;

    private Fabric(Wiring wiring, Pods pods, List<Cable> live, Set<String> removed) {
        this.wiring = wiring;
        this.pods = pods;
        this.live = live;
        this.removed = removed;
    }

    static Fabric of(Topology topology) {
        return new Fabric(
                topology.wiring(), new Pods(topology.wiring()), topology.live().cables(), Set.of());
    }

    /** @throws BadInputException where a part is not in the fabric */
    Fabric with(Changes changes) {
        Set<Cable> working = new HashSet<>(live);
        for (String part : changes.restore()) {
            wiring.cables().stream().filter(touches(part, true)).forEach(working::add);
        }
        List<Cable> cables = new ArrayList<>(wiring.cables());
        cables.retainAll(working);
        List<Wiring.Device> devices = new ArrayList<>(wiring.devices());
        pods.addElements(changes.addElements(), devices, cables);
        for (Changes.LinkSpeed speed : changes.linkSpeeds()) {
            Predicate<Cable> touched = touches(speed.part(), true);
            if (speed.part().contains("|") && wiring.cables().stream().noneMatch(touched)) {
                throw new BadInputException(
                        Text.quote(speed.part()) + " is a port to a host; only a fabric link's speed can be changed");
            }
            cables.replaceAll(cable -> touched.test(cable) ? new Cable(cable.a(), cable.b(), speed.bps()) : cable);
        }
        Set<String> out = new HashSet<>(removed);
        for (String part :
                Stream.concat(changes.fail().stream(), changes.drain().stream()).toList()) {
            cables.removeIf(touches(part, false));
            out.add(part);
            out.addAll(devicesOf(part));
        }
        return new Fabric(new Wiring(devices, wiring.cables()), pods, cables, out);
    }

    /** The working cables and their devices. */
    Wiring live() {
        return new Wiring(wiring.devices(), live);
    }

    List<Cable> liveCables() {
        return live;
    }

    List<String> leaves() {
        return wiring.withRole(Role.LEAF).stream().map(Wiring.Device::name).toList();
    }

    /** Those with a working link. */
    List<String> elements() {
        Set<String> cabled = cabled();
        return wiring.withRole(Role.FABRIC).stream()
                .map(Wiring.Device::name)
                .filter(cabled::contains)
                .toList();
    }

    /** Each device with no working link, and each other cable that is out. */
    List<String> down() {
        Set<String> cabled = cabled();
        Set<Cable> working = new HashSet<>(live);
        Set<String> down = new LinkedHashSet<>();
        for (Cable cable : wiring.cables()) {
            if (!working.contains(cable)) {
                down.add(
                        !cabled.contains(cable.b().device())
                                ? cable.b().device()
                                : !cabled.contains(cable.a().device())
                                        ? cable.a().device()
                                        : cable.a().toString());
            }
        }
        return List.copyOf(down);
    }

    boolean removes(String device) {
        return removed.contains(device);
    }

    boolean removesAny(List<Endpoint> ports) {
        return !removed.isEmpty()
                && ports.stream()
                        .anyMatch(port -> removed.contains(port.device()) || removed.contains(port.toString()));
    }

    Capacity capacity() {
        if (capacity == null) {
            capacity = new Capacity(live());
        }
        return capacity;
    }

    Pods pods() {
        return pods;
    }

    private Set<String> cabled() {
        Set<String> cabled = new HashSet<>();
        live.forEach(
                cable -> cabled.addAll(List.of(cable.a().device(), cable.b().device())));
        return cabled;
    }

    private List<String> devicesOf(String part) {
        return wiring.devices().stream()
                .map(Wiring.Device::name)
                .filter(device -> device.equals(part) || device.startsWith(part + "/"))
                .toList();
    }

    private Predicate<Cable> touches(String part, boolean mayBeEverything) {
        Set<String> devices = Set.copyOf(devicesOf(part));
        if (!devices.isEmpty()) {
            return cable -> devices.contains(cable.a().device())
                    || devices.contains(cable.b().device());
        }
        if (mayBeEverything && part.equals(Changes.EVERYTHING)) {
            return cable -> true;
        }
        Endpoint end = Endpoint.parse(part);
        List<String> known = part.contains("|")
                ? ends()
                : wiring.devices().stream().map(Wiring.Device::name).toList();
        if (!known.contains(part)) {
            throw new BadInputException(
                    "the recording has no part " + Text.quote(part) + Nearest.hint(part, known, HINTS));
        }
        return cable -> cable.a().equals(end) || cable.b().equals(end);
    }

    private List<String> ends() {
        List<String> ends = new ArrayList<>();
        wiring.cables()
                .forEach(cable ->
                        ends.addAll(List.of(cable.a().toString(), cable.b().toString())));
        for (Wiring.Device device : wiring.devices()) {
            device.ports().forEach(port -> ends.add(new Endpoint(device.name(), port.name()).toString()));
        }
        return ends;
    }
}
