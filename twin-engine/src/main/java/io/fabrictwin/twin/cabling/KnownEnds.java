package io.fabrictwin.twin.cabling;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.NameOrder;
import io.fabrictwin.schemas.names.NameTable;
import io.fabrictwin.schemas.names.Spelling;
import io.fabrictwin.twin.names.FabricNames;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** The fabric's devices and their ports and links, reporting now or not, and the other names of those and of hosts' NICs. */
public final class KnownEnds {
    /** For each device, its ends, each with its faceplate or with an empty text. */
    private final Map<String, Map<String, String>> faceplates = new HashMap<>();

    private final NameTable boxes = NameTable.ofDevices();
    private final Map<String, Set<String>> devicesByBox = new HashMap<>();
    private final Map<List<String>, String> nics = new HashMap<>();

    public void addDevice(String device) {
        if (faceplates.putIfAbsent(device, new HashMap<>()) == null) {
            boxes.add(box(device));
            devicesByBox.computeIfAbsent(box(device), unused -> new TreeSet<>()).add(device);
        }
    }

    public void add(Endpoint end, String faceplate) {
        addDevice(end.device());
        endsOf(end.device()).merge(end.name(), faceplate, (old, given) -> given.isEmpty() ? old : given);
    }

    /** The names of one NIC, as its host reports them. The first stands for all, unless one is known already. */
    public void addNic(String host, List<String> names) {
        String name = names.stream()
                .map(each -> nics.get(nicKey(host, each)))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(names.get(0));
        names.forEach(each -> nics.putIfAbsent(nicKey(host, each), name));
    }

    /** Empty where the box gives none. */
    public String faceplate(Endpoint end) {
        return endsOf(end.device()).getOrDefault(end.name(), "");
    }

    /** A device is a box, or one of its chips. */
    public static String box(String device) {
        return device.split("/", 2)[0];
    }

    Endpoint nic(Endpoint given) {
        return new Endpoint(given.device(), nics.getOrDefault(nicKey(given.device(), given.name()), given.name()));
    }

    public boolean isOfFabric(String device) {
        return boxes.find(box(device)) != null;
    }

    /** The device itself, or the chips of a box. */
    Set<String> devicesOf(String device) {
        String box = device.contains("/") ? null : boxes.find(device);
        return box == null ? Set.of(device) : devicesByBox.getOrDefault(box, Set.of());
    }

    /** The ends of a device or box that are behind one faceplate, in order. */
    List<Endpoint> behind(String device, String faceplate) {
        return faceplate.isEmpty()
                ? List.of()
                : devicesOf(device).stream()
                        .flatMap(chip -> endsOf(chip).entrySet().stream()
                                .filter(end -> end.getValue().equalsIgnoreCase(faceplate))
                                .map(end -> new Endpoint(chip, end.getKey())))
                        .sorted(Comparator.comparing(Endpoint::toString, NameOrder::compare))
                        .toList();
    }

    /** Whether any of its device's ends is named with the same word before its numbers. */
    boolean namesAnyLike(Endpoint end) {
        String word = Spelling.ofPort(end.name()).qualifier();
        return endsOf(end.device()).keySet().stream()
                .anyMatch(name -> Spelling.ofPort(name).qualifier().equals(word));
    }

    FabricNames names() {
        FabricNames names = new FabricNames();
        faceplates.forEach((device, ends) ->
                ends.keySet().forEach(end -> names.linksOf(device).add(end)));
        return names;
    }

    private Map<String, String> endsOf(String device) {
        return faceplates.getOrDefault(device, new HashMap<>());
    }

    private static List<String> nicKey(String host, String name) {
        return List.of(
                Spelling.ofDevice(host).stem(),
                Spelling.isMac(name) ? Spelling.ofPort(name).stem() : name);
    }
}
