package io.fabrictwin.emulator.dialect;

import io.fabrictwin.schemas.telemetry.Frame;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.snmp4j.smi.Counter64;
import org.snmp4j.smi.Gauge32;
import org.snmp4j.smi.Integer32;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.OctetString;
import org.snmp4j.smi.Variable;

/**
 * What SONiC's agent adds to the ports of a chip, as sonic-snmpagent has it. It lists the management, inband and
 * recirculation ports as Ethernet too, each in a range of indexes of its own. Its ifIndex column is one less than the
 * row's index, and no interface has an address.
 */
record SonicInterfaces(Mib ports, int chip, boolean hasPorts) implements Mib {
    private static final String IF_ENTRY = "1.3.6.1.2.1.2.2.1.";
    private static final String IF_X_ENTRY = "1.3.6.1.2.1.31.1.1.1.";
    private static final int MANAGEMENT_INDEX = 10_000;
    private static final int INBAND_INDEX = 11_000;
    private static final int RECIRCULATION_INDEX = 12_000;

    @Override
    public NavigableMap<OID, Variable> variables(Frame frame) {
        NavigableMap<OID, Variable> variables = ports.variables(frame);
        add(variables, MANAGEMENT_INDEX, "eth0", 1_000);
        if (hasPorts) {
            add(variables, INBAND_INDEX + chip, "Recirc" + chip + "/1", 400_000);
            add(variables, RECIRCULATION_INDEX + chip, "Recirc" + chip + "/0", 400_000);
        }
        List<OID> rows = List.copyOf(
                variables.subMap(new OID(IF_ENTRY + 2), new OID(IF_ENTRY + 3)).keySet());
        for (OID row : rows) {
            variables.put(new OID(IF_ENTRY + 1).append(row.last()), new Integer32(row.last() - 1));
            variables.put(new OID(IF_ENTRY + 6).append(row.last()), new OctetString());
        }
        return variables;
    }

    private static void add(Map<OID, Variable> variables, int index, String alias, int speedMbps) {
        Map.<String, Variable>of(
                        IF_ENTRY + 2, new OctetString(alias),
                        IF_ENTRY + 3, new Integer32(6),
                        IF_ENTRY + 7, new Integer32(1),
                        IF_ENTRY + 8, new Integer32(1),
                        IF_X_ENTRY + 1, new OctetString(alias),
                        IF_X_ENTRY + 6, new Counter64(0),
                        IF_X_ENTRY + 10, new Counter64(0),
                        IF_X_ENTRY + 15, new Gauge32(speedMbps))
                .forEach((column, value) -> variables.put(new OID(column).append(index), value));
    }
}
