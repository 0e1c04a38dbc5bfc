package io.fabrictwin.emulator.dialect;

import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Role;
import java.util.function.UnaryOperator;

/** The system that a device passes for. */
public enum Dialect {
    /** Every metric of the catalogue. */
    NATIVE;

    /** The enterprise number that RFC 5612 sets aside for examples. */
    private static final String NATIVE_OBJECT_ID = "1.3.6.1.4.1.32473.1.";

    public GnmiModel gnmi(Topology topology, int device) {
        return NativeTree.MODEL;
    }

    public Mib mib(Topology topology, int device) {
        Role role = topology.role(device);
        return new InterfacesMib(
                "Fabric Twin emulator, " + role.label(),
                NATIVE_OBJECT_ID + (role == Role.LEAF ? 1 : 2),
                UnaryOperator.identity());
    }
}
