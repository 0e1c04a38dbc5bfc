package io.fabrictwin.emulator.scenario;

import io.fabrictwin.emulator.topology.Part;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.emulator.topology.Shape;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.Wiring;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads a scenario's {@code fabric}: a preset's name, or a preset with other sizes and with cables taken or added. */
final class FabricSection {
    private static final int MAX_COUNT = 4096;

    private FabricSection() {}

    static Topology read(YamlSection root) {
        if (!root.isSection("fabric")) {
            return root.value("fabric", Preset.SMALL, Preset::named).topology();
        }
        YamlSection yaml = root.section("fabric");
        Shape shape = shape(yaml);
        Topology regular = new Topology(shape.wiring());
        List<Cable> cables = cablesKept(yaml, regular);
        Set<Endpoint> used = new HashSet<>();
        cables.forEach(cable -> used.addAll(List.of(cable.a(), cable.b())));
        for (YamlSection added : yaml.sections("add-cables")) {
            cables.add(new Cable(
                    added.value("from", text -> freeEnd(text, used)),
                    added.value("to", text -> freeEnd(text, used)),
                    Units.speed(added, "speed", shape.linkSpeedBps())));
        }
        return ScenarioFile.within(
                yaml, () -> new Topology(new Wiring(regular.wiring().devices(), cables)));
    }

    private static Shape shape(YamlSection yaml) {
        Shape preset = yaml.value("preset", Preset.SMALL, Preset::named).shape();
        int pods = (int) yaml.integer("pods", preset.pods(), 1, MAX_COUNT);
        int leaves = (int) yaml.integer("leaves", preset.leaves(), 1, MAX_COUNT);
        int ports = (int) yaml.integer("ports-per-leaf", preset.portsPerLeaf(), 1, MAX_COUNT);
        long portSpeed = Units.speed(yaml, "port-speed", preset.portSpeedBps());
        int elements = (int) yaml.integer("elements", preset.elements(), 1, MAX_COUNT);
        int links = (int) yaml.integer("links-per-pair", preset.linksPerPair(), 1, MAX_COUNT);
        int spines = (int) yaml.integer("spines-per-plane", preset.spinesPerPlane(), 0, MAX_COUNT);
        long linkSpeed = Units.speed(yaml, "link-speed", preset.linkSpeedBps());
        return ScenarioFile.within(
                yaml, () -> new Shape(pods, leaves, ports, portSpeed, elements, links, spines, linkSpeed));
    }

    private static List<Cable> cablesKept(YamlSection yaml, Topology regular) {
        BitSet removed = new BitSet();
        for (String name : yaml.texts("remove-cables")) {
            Part part = ScenarioFile.within(yaml, () -> regular.part(name));
            if (part.kind() != Kind.LINK) {
                throw yaml.error("remove-cables", Text.quote(name) + " is not the end of a link");
            }
            removed.set(Topology.cableOf(part.index()));
        }
        List<Cable> all = regular.wiring().cables();
        List<Cable> kept = new ArrayList<>();
        for (int cable = removed.nextClearBit(0); cable < all.size(); cable = removed.nextClearBit(cable + 1)) {
            kept.add(all.get(cable));
        }
        return kept;
    }

    private static Endpoint freeEnd(String text, Set<Endpoint> used) {
        Endpoint end = Endpoint.parse(text);
        if (end == null || !end.name().matches("fab-\\d{1,6}")) {
            throw new BadInputException(Text.quote(text) + " is not of the form device|fab-N");
        }
        if (!used.add(end)) {
            throw new BadInputException(Text.quote(text) + " already has a cable");
        }
        return end;
    }
}
