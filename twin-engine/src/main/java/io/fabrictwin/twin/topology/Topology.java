package io.fabrictwin.twin.topology;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.Wiring;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fabric as the twin has learned it. Immutable, but for what it computes once on demand. */
public final class Topology {
    public static final Topology EMPTY = new Topology(new Wiring(List.of(), List.of()), Set.of(), Set.of(), Set.of());

    private final Wiring wiring;
    private final Set<Cable> out;
    private final Set<Endpoint> portsDown;
    private final Set<String> reporting;
    private @Nullable Wiring live;
    private @Nullable Capacity capacity;

    public Topology(Wiring wiring, Set<Cable> out, Set<Endpoint> portsDown, Set<String> reporting) {
        this.wiring = wiring;
        this.out = out;
        this.portsDown = portsDown;
        this.reporting = reporting;
    }

    /** Every device, port and cable that has been seen, working or not, with the peers that are not monitored. */
    public Wiring wiring() {
        return wiring;
    }

    /** The same devices, with only the ports and cables that are not known to be down or isolated. */
    public Wiring live() {
        if (live == null) {
            live = new Wiring(
                    wiring.devices().stream().map(this::withLivePorts).toList(),
                    wiring.cables().stream().filter(this::isLive).toList());
        }
        return live;
    }

    public boolean isLive(Cable cable) {
        return !out.contains(cable);
    }

    /** False for a device that is silent, down or not monitored. */
    public boolean isReporting(String device) {
        return reporting.contains(device);
    }

    /** The capacity of the live wiring. */
    public Capacity capacity() {
        if (capacity == null) {
            capacity = new Capacity(live());
        }
        return capacity;
    }

    private Wiring.Device withLivePorts(Wiring.Device device) {
        return new Wiring.Device(
                device.name(),
                device.role(),
                device.ports().stream()
                        .filter(port -> !portsDown.contains(new Endpoint(device.name(), port.name())))
                        .toList());
    }
}
