package io.fabrictwin.schemas.fabric;

import io.fabrictwin.schemas.catalogue.Role;
import java.util.List;

/** A whole fabric: its devices, leaves first, and the cables between them. */
public record Wiring(List<Device> devices, List<Cable> cables) {

    /** A leaf with its ports to hosts, or a fabric element with none. */
    public record Device(String name, Role role, List<Port> ports) {
        public Device {
            ports = List.copyOf(ports);
        }
    }

    /** A port to a host. */
    public record Port(String name, long speedBps) {}

    public Wiring {
        devices = List.copyOf(devices);
        cables = List.copyOf(cables);
    }

    public List<Device> withRole(Role role) {
        return devices.stream().filter(device -> device.role() == role).toList();
    }
}
