package io.fabrictwin.collectors.snmp;

import io.fabrictwin.collectors.snmp.Interfaces.Interface;
import io.fabrictwin.collectors.snmp.Walker.Column;
import io.fabrictwin.schemas.catalogue.Endpoint;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.Variable;

/** Reads what LLDP has seen at the far end of each interface. */
final class Neighbours {
    private static final OID LOCAL_PORT_ID = new OID("1.0.8802.1.1.2.1.3.7.1.3");
    private static final OID LOCAL_PORT_DESCRIPTION = new OID("1.0.8802.1.1.2.1.3.7.1.4");
    private static final OID PORT_ID_SUBTYPE = new OID("1.0.8802.1.1.2.1.4.1.1.6");
    private static final OID PORT_ID = new OID("1.0.8802.1.1.2.1.4.1.1.7");
    private static final OID PORT_DESCRIPTION = new OID("1.0.8802.1.1.2.1.4.1.1.8");
    private static final OID SYSTEM_NAME = new OID("1.0.8802.1.1.2.1.4.1.1.9");
    /** An alias, a component, an interface's name or a local name. The other subtypes are addresses. */
    private static final Set<Long> NAMING_SUBTYPES = Set.of(1L, 2L, 5L, 7L);

    private final Map<OID, Column> tables;

    private Neighbours(Map<OID, Column> tables) {
        this.tables = tables;
    }

    /** An interface that sees several neighbours has none here. */
    static Map<Interface, Endpoint> read(
            AgentClient agent, Walker walker, Interfaces interfaces, Consumer<String> problems) throws IOException {
        Map<OID, Column> tables = walker.walk(
                agent,
                List.of(
                        PORT_ID_SUBTYPE,
                        PORT_ID,
                        PORT_DESCRIPTION,
                        SYSTEM_NAME,
                        LOCAL_PORT_ID,
                        LOCAL_PORT_DESCRIPTION));
        tables.values().stream().map(Column::problem).filter(Objects::nonNull).forEach(problems);
        return new Neighbours(tables).join(interfaces);
    }

    private Map<Interface, Endpoint> join(Interfaces interfaces) {
        Map<String, Interface> byName = new HashMap<>();
        interfaces.byIndex().values().forEach(local -> byName.put(local.description(), local));
        interfaces.byIndex().values().forEach(local -> byName.put(local.name(), local));
        byName.remove("");
        Map<Interface, Endpoint> peers = new LinkedHashMap<>();
        Set<Interface> ambiguous = new HashSet<>();
        // A row's index is a time mark, the local port's number, and a serial number.
        for (OID row : Objects.requireNonNull(tables.get(SYSTEM_NAME)).rows().keySet()) {
            Interface local = row.size() == 3 ? local(row.get(1), byName, interfaces) : null;
            Long subtype = Variables.number(value(PORT_ID_SUBTYPE, row));
            String port = text(subtype == null || NAMING_SUBTYPES.contains(subtype) ? PORT_ID : PORT_DESCRIPTION, row);
            String device = text(SYSTEM_NAME, row);
            if (local != null && !port.isEmpty() && !device.isEmpty() && !device.contains("|")) {
                Endpoint peer = new Endpoint(device, port);
                if (!peers.computeIfAbsent(local, unused -> peer).equals(peer)) {
                    ambiguous.add(local);
                }
            }
        }
        peers.keySet().removeAll(ambiguous);
        return peers;
    }

    /** LLDP numbers ports in its own way. Only where it gives them no names is the number taken for an ifIndex. */
    private @Nullable Interface local(int number, Map<String, Interface> byName, Interfaces interfaces) {
        OID index = new OID(new int[] {number});
        if (value(LOCAL_PORT_ID, index) == null) {
            return interfaces.byIndex().get(number);
        }
        return byName.getOrDefault(text(LOCAL_PORT_ID, index), byName.get(text(LOCAL_PORT_DESCRIPTION, index)));
    }

    private String text(OID column, OID index) {
        return Variables.text(value(column, index));
    }

    private @Nullable Variable value(OID column, OID index) {
        return Interfaces.value(Objects.requireNonNull(tables.get(column)), index);
    }
}
