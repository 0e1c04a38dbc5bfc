package io.fabrictwin.twin.names;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.names.NameTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A fabric's devices and their links, each under the name that it is reported by, and with its aliases. */
public final class FabricNames {
    private final NameTable devices = NameTable.ofDevices();
    private final Map<String, NameTable> links = new HashMap<>();

    /** The boxes whose chips are devices, named {@code box/chip}. */
    private final Set<String> withChips = new HashSet<>();

    /** A device's links. The device is added if it is new. */
    public NameTable linksOf(String device) {
        if (devices.add(device) && device.contains("/")) {
            withChips.add(box(device));
        }
        return links.computeIfAbsent(device, unused -> NameTable.ofPorts());
    }

    /** An end with its device and its link as they are reported. A part that is not known stays as it was given. */
    public Endpoint resolve(Endpoint given) {
        String device = device(given.device());
        if (device == null) {
            return given;
        }
        return new Endpoint(device, Objects.requireNonNullElse(linksOf(device).find(given.name()), given.name()));
    }

    /** The device that a name means, or null. */
    public @Nullable String device(String name) {
        String found = devices.find(name);
        int slash = name.indexOf('/');
        String host = found != null || slash < 0 ? null : devices.find(name.substring(0, slash));
        if (host == null) {
            return found;
        }
        // A box is called by its host name and a chip, even where it has only one.
        return withChips.contains(box(host)) ? devices.find(box(host) + name.substring(slash)) : host;
    }

    public boolean has(Endpoint end) {
        NameTable own = links.get(end.device());
        return own != null && own.has(end.name());
    }

    /** Returns whether they changed. */
    boolean setAliases(String device, List<String> aliases) {
        return devices.put(device, aliases);
    }

    void remove(String device) {
        devices.remove(device);
        links.remove(device);
        if (links.keySet().stream().noneMatch(other -> other.startsWith(box(device) + "/"))) {
            withChips.remove(box(device));
        }
    }

    static String box(String device) {
        return device.split("/", 2)[0];
    }
}
