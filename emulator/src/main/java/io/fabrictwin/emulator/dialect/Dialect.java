package io.fabrictwin.emulator.dialect;

import io.fabrictwin.emulator.dialect.InterfacesMib.Column;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import java.util.List;
import java.util.stream.IntStream;

/** The system that a device passes for. The vendors' are written from their published models, not from a box. */
public enum Dialect {
    /** Every metric of the catalogue. */
    NATIVE,
    SONIC,
    EOS;

    /** Under the enterprise number that RFC 5612 sets aside for examples. */
    private static final String NATIVE_OBJECT_ID = "1.3.6.1.4.1.32473.1.";

    private static final String NET_SNMP_ON_LINUX = "1.3.6.1.4.1.8072.3.2.10";
    private static final String CISCO_PFC = "1.3.6.1.4.1.9.9.813.1.";
    private static final String ARISTA = "1.3.6.1.4.1.30065.";
    private static final int SONIC_SNMP_REFRESH_S = 5;

    /** One device's two faces. Each keeps state, and is for one thread. */
    public record Voice(GnmiModel gnmi, Mib mib) {}

    /** By device. */
    public List<Voice> voices(Topology topology) {
        Numbering numbering = new Numbering(topology);
        return IntStream.range(0, topology.devices())
                .mapToObj(device -> switch (this) {
                    case NATIVE -> new Voice(NativeTree.MODEL, nativeMib(topology.role(device)));
                    case SONIC -> new Voice(new SonicModel(numbering, device), sonicMib(device));
                    case EOS -> new Voice(EosTree.model(numbering, device), eosMib());
                })
                .toList();
    }

    private static Mib nativeMib(Role role) {
        return new InterfacesMib(
                "Fabric Twin emulator, " + role.label(),
                NATIVE_OBJECT_ID + (role == Role.LEAF ? 1 : 2),
                Row::name,
                place -> place + 1);
    }

    private static Mib sonicMib(int device) {
        Mib mib = new InterfacesMib(
                "SONiC Software Version: SONiC.202505, as spoken by the Fabric Twin emulator",
                NET_SNMP_ON_LINUX,
                port -> SonicDatabases.portName(port.index()),
                place -> SonicDatabases.portNumber(place) + 1,
                Column.counter64(CISCO_PFC + "1.1.1", Metric.PFC_OUT_FRAMES),
                Column.counter64(CISCO_PFC + "1.1.2", Metric.PFC_IN_FRAMES),
                Column.counter64(CISCO_PFC + "2.1.2", Metric.PFC_OUT_FRAMES, SonicDatabases.LOSSLESS_PRIORITY),
                Column.counter64(CISCO_PFC + "2.1.3", Metric.PFC_IN_FRAMES, SonicDatabases.LOSSLESS_PRIORITY));
        Poller cache = new Poller(SONIC_SNMP_REFRESH_S, device);
        return frame -> mib.variables(cache.latest(frame));
    }

    private static Mib eosMib() {
        return new InterfacesMib(
                "Arista Networks EOS version 4.36.1F, as spoken by the Fabric Twin emulator",
                ARISTA + "1.3011",
                port -> EosTree.portName(port.index()),
                place -> 1000 * (place + 1) + 1,
                Column.counter64(ARISTA + "3.11.1.1.1.3", Metric.PFC_OUT_FRAMES, EosTree.LOSSLESS_PRIORITY),
                Column.counter64(ARISTA + "3.11.1.1.1.4", Metric.PFC_IN_FRAMES, EosTree.LOSSLESS_PRIORITY));
    }
}
