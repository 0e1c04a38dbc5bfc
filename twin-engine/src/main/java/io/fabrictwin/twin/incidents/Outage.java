package io.fabrictwin.twin.incidents;

import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Devices that were lost together, to one cause.
 *
 * @param group what they share: their box, or their collector
 * @param first the device that was noticed first, which keys the incident
 * @param devices all that it has held
 * @param missing those that have not come back
 */
record Outage(String group, String first, long startNs, long detectedNs, Set<String> devices, Set<String> missing) {

    static Outage of(String group, String device, long startNs, long detectedNs) {
        return new Outage(group, device, startNs, detectedNs, new TreeSet<>(), new TreeSet<>());
    }

    /** Adds a device to its group's outage if that was detected after the given instant, or else to a new one. */
    static void add(List<Outage> outages, Outage alone, long joinAfterNs) {
        Outage outage = outages.stream()
                .filter(open -> open.group.equals(alone.group) && open.detectedNs >= joinAfterNs)
                .findFirst()
                .orElse(null);
        if (outage == null) {
            outage = alone;
            outages.add(outage);
        }
        outage.devices.add(alone.first);
        outage.missing.add(alone.first);
    }

    /** The box of a chip such as {@code lc1/asic0}. A device with no slash in its name is a box. */
    static String boxOf(String device) {
        int slash = device.lastIndexOf('/');
        return slash <= 0 ? device : device.substring(0, slash);
    }

    /** The box, where several of its chips were lost. */
    String subject() {
        return devices.size() > 1 && group.equals(boxOf(first)) ? group : first;
    }

    String key(String kind) {
        return kind + "/" + first + "/" + detectedNs;
    }

    void save(Encoder out) {
        out.text(group)
                .text(first)
                .number(startNs)
                .number(detectedNs)
                .texts(devices)
                .texts(missing);
    }

    static Outage read(Decoder in) {
        return new Outage(
                in.text(), in.text(), in.number(), in.number(), new TreeSet<>(in.texts()), new TreeSet<>(in.texts()));
    }
}
