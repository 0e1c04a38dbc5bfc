package io.fabrictwin.collectors.snmp;

import io.fabrictwin.collectors.snmp.Interfaces.Interface;
import io.fabrictwin.schemas.input.Text;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.OctetString;
import org.snmp4j.smi.Variable;

/**
 * What LLDP says of a box and of its neighbours.
 *
 * @param ownNames what the box calls itself to its neighbours
 * @param ownPortNames what it calls each interface to them
 * @param neighbours what each interface has heard from
 */
record Lldp(
        List<String> ownNames, Map<Interface, List<String>> ownPortNames, Map<Interface, Set<Neighbour>> neighbours) {
    private static final String LOCAL = "1.0.8802.1.1.2.1.3.";
    private static final String REMOTE = "1.0.8802.1.1.2.1.4.1.1.";
    private static final OID LOCAL_CHASSIS_SUBTYPE = new OID(LOCAL + "1");
    private static final OID LOCAL_CHASSIS_ID = new OID(LOCAL + "2");
    private static final OID LOCAL_SYSTEM_NAME = new OID(LOCAL + "3");
    private static final OID LOCAL_PORT_SUBTYPE = new OID(LOCAL + "7.1.2");
    private static final OID LOCAL_PORT_ID = new OID(LOCAL + "7.1.3");
    private static final OID LOCAL_PORT_DESCRIPTION = new OID(LOCAL + "7.1.4");
    private static final OID CHASSIS_SUBTYPE = new OID(REMOTE + 4);
    private static final OID CHASSIS_ID = new OID(REMOTE + 5);
    private static final OID PORT_SUBTYPE = new OID(REMOTE + 6);
    private static final OID PORT_ID = new OID(REMOTE + 7);
    private static final OID PORT_DESCRIPTION = new OID(REMOTE + 8);
    private static final OID SYSTEM_NAME = new OID(REMOTE + 9);
    private static final OID SYSTEM_DESCRIPTION = new OID(REMOTE + 10);
    private static final OID CAPABILITIES_ENABLED = new OID(REMOTE + 12);
    private static final OID SCALAR = new OID("0");

    /** The subtypes of IDs that are a MAC or a network address. The others are text. */
    private static final Set<Long> CHASSIS_ADDRESSES = Set.of(4L, 5L);

    private static final Set<Long> PORT_ADDRESSES = Set.of(3L, 4L);

    /** An agent that is too slow to list its neighbours still gives its counters. */
    static Lldp read(Agent agent, Walker walker, Interfaces interfaces, Consumer<String> problems) throws IOException {
        try {
            return walk(agent, walker, interfaces, problems);
        } catch (SnmpFailure e) {
            problems.accept("could not read LLDP-MIB, so no neighbour is known: " + e.getMessage());
            return new Lldp(List.of(), Map.of(), Map.of());
        }
    }

    private static Lldp walk(Agent agent, Walker walker, Interfaces interfaces, Consumer<String> problems)
            throws IOException {
        Walker.Table table = walker.walk(
                agent,
                List.of(
                        LOCAL_CHASSIS_SUBTYPE,
                        LOCAL_CHASSIS_ID,
                        LOCAL_SYSTEM_NAME,
                        LOCAL_PORT_SUBTYPE,
                        LOCAL_PORT_ID,
                        LOCAL_PORT_DESCRIPTION,
                        CHASSIS_SUBTYPE,
                        CHASSIS_ID,
                        PORT_SUBTYPE,
                        PORT_ID,
                        PORT_DESCRIPTION,
                        SYSTEM_NAME,
                        SYSTEM_DESCRIPTION,
                        CAPABILITIES_ENABLED));
        table.problems().forEach(problems);
        LldpPorts ports = new LldpPorts(interfaces);
        Map<Interface, List<String>> ownPortNames = new HashMap<>();
        for (OID row : table.column(LOCAL_PORT_ID).rows().keySet()) {
            String id = id(table, LOCAL_PORT_ID, LOCAL_PORT_SUBTYPE, PORT_ADDRESSES, row);
            String description = table.text(LOCAL_PORT_DESCRIPTION, row);
            Interface local = ports.identify(row.get(0), id, description);
            if (local != null) {
                ownPortNames.put(local, List.of(id, description));
            }
        }
        Map<Interface, Set<Neighbour>> neighbours = new LinkedHashMap<>();
        // A row's index is a time mark, which some agents leave out, the local port's number, and a serial number.
        for (OID row : table.column(PORT_ID).rows().keySet()) {
            int number = row.get(Math.max(0, row.size() - 2));
            Interface local = ports.byNumber(number);
            Neighbour neighbour = neighbour(table, row);
            if (local != null) {
                neighbours
                        .computeIfAbsent(local, unused -> new LinkedHashSet<>())
                        .add(neighbour);
            } else if (interfaces.whole()) {
                problems.accept("LLDP hears " + Text.quote(neighbour.device()) + " on its port " + number
                        + ", which matches no interface, so that cable is left out");
            }
        }
        return new Lldp(
                List.of(
                        table.text(LOCAL_SYSTEM_NAME, SCALAR),
                        id(table, LOCAL_CHASSIS_ID, LOCAL_CHASSIS_SUBTYPE, CHASSIS_ADDRESSES, SCALAR)),
                ownPortNames,
                neighbours);
    }

    private static Neighbour neighbour(Walker.Table table, OID row) {
        return new Neighbour(
                table.text(SYSTEM_NAME, row),
                id(table, CHASSIS_ID, CHASSIS_SUBTYPE, CHASSIS_ADDRESSES, row),
                id(table, PORT_ID, PORT_SUBTYPE, PORT_ADDRESSES, row),
                table.text(PORT_DESCRIPTION, row),
                table.text(SYSTEM_DESCRIPTION, row),
                table.value(CAPABILITIES_ENABLED, row) instanceof OctetString bits && bits.length() > 0
                        ? bits.get(0) & 0xff
                        : 0);
    }

    private static String id(Walker.Table table, OID column, OID subtypeColumn, Set<Long> addresses, OID row) {
        Variable id = table.value(column, row);
        Long subtype = table.number(subtypeColumn, row);
        boolean isAddress = subtype == null
                ? id instanceof OctetString octets && !octets.isPrintable()
                : addresses.contains(subtype);
        return isAddress ? Variables.address(id) : Variables.text(id);
    }
}
