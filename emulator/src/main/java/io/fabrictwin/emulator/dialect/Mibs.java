package io.fabrictwin.emulator.dialect;

import io.fabrictwin.emulator.dialect.InterfacesMib.Column;
import io.fabrictwin.emulator.dialect.model.Numbering;
import io.fabrictwin.emulator.dialect.model.Poller;
import io.fabrictwin.emulator.dialect.model.Row;
import io.fabrictwin.emulator.dialect.sonic.SonicDatabases;
import io.fabrictwin.emulator.dialect.yang.EosModel;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import java.util.function.IntFunction;

/** What each system's SNMP agent says of one chip's ports. */
final class Mibs {
    /** Under the enterprise number that RFC 5612 sets aside for examples. */
    private static final String NATIVE_OBJECT_ID = "1.3.6.1.4.1.32473.1.";

    private static final String NET_SNMP_ON_LINUX = "1.3.6.1.4.1.8072.3.2.10";
    private static final String CISCO_PFC = "1.3.6.1.4.1.9.9.813.1.";
    private static final String ARISTA = "1.3.6.1.4.1.30065.";
    private static final String SPOKEN = ", as spoken by the Fabric Twin emulator";
    private static final int SONIC_SNMP_REFRESH_S = 5;

    private Mibs() {}

    static Mib nativeMib(Role role) {
        return new InterfacesMib(
                "Fabric Twin emulator, " + role.label(),
                NATIVE_OBJECT_ID + (role == Role.LEAF ? 1 : 2),
                Row::name,
                place -> place + 1);
    }

    static Mib sonic(Numbering numbering, int device) {
        int first = numbering.topology.firstPort(device);
        Mib mib = new InterfacesMib(
                "SONiC Software Version: SONiC.202605" + SPOKEN,
                NET_SNMP_ON_LINUX,
                port -> SonicDatabases.portAlias(numbering.place(first + port.index())),
                index -> SonicDatabases.portNumber(numbering.place(first + index)) + 1,
                Column.counter64(CISCO_PFC + "1.1.1", Metric.PFC_OUT_FRAMES),
                Column.counter64(CISCO_PFC + "1.1.2", Metric.PFC_IN_FRAMES),
                Column.counter64(CISCO_PFC + "2.1.2", Metric.PFC_OUT_FRAMES, SonicDatabases.LOSSLESS_PRIORITY),
                Column.counter64(CISCO_PFC + "2.1.3", Metric.PFC_IN_FRAMES, SonicDatabases.LOSSLESS_PRIORITY));
        Poller cache = new Poller(SONIC_SNMP_REFRESH_S, device);
        return new SonicInterfaces(
                frame -> mib.variables(cache.latest(frame)),
                numbering.chip(device),
                numbering.topology.role(device) == Role.LEAF);
    }

    static Mib eos(Numbering numbering, int device) {
        int first = numbering.topology.firstPort(device);
        return new InterfacesMib(
                "Arista Networks EOS version 4.36.1F" + SPOKEN,
                ARISTA + "1.3011",
                port -> EosModel.portName(numbering, first + port.index()),
                index -> 1000 * (numbering.place(first + index) + 1) + 1,
                Column.counter64(ARISTA + "3.11.1.1.1.3", Metric.PFC_OUT_FRAMES, EosModel.LOSSLESS_PRIORITY),
                Column.counter64(ARISTA + "3.11.1.1.1.4", Metric.PFC_IN_FRAMES, EosModel.LOSSLESS_PRIORITY));
    }

    /** IF-MIB alone, with a vendor's names for the ports. */
    static Mib plain(String system, Numbering numbering, int device, IntFunction<String> portName) {
        int first = numbering.topology.firstPort(device);
        return new InterfacesMib(
                system + SPOKEN,
                NATIVE_OBJECT_ID + 1,
                port -> portName.apply(first + port.index()),
                index -> first + index + 1);
    }
}
