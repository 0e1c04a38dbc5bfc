package io.fabrictwin.collectors.snmp;

import io.fabrictwin.collectors.snmp.Interfaces.Interface;
import io.fabrictwin.schemas.names.NameTable;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the interface that each of LLDP's own port numbers stands for. Boxes number and identify them in many ways. */
final class LldpPorts {
    private final Map<Integer, Interface> byIndex = new HashMap<>();
    private final Map<String, Interface> byName = new HashMap<>();
    private final NameTable names = NameTable.ofPorts();
    private final Map<Integer, Optional<Interface>> identified = new HashMap<>();

    LldpPorts(Interfaces interfaces) {
        for (Collection<Interface> rows :
                List.of(interfaces.others(), interfaces.reported().values())) {
            for (Interface row : rows) {
                byIndex.put(row.index(), row);
                byName.put(row.name(), row);
            }
        }
        // A unit or subinterface shares its port's MAC, and stands for that port here.
        byName.values().stream()
                .filter(row -> parent(row).equals(row))
                .forEach(row -> names.put(
                        row.name(),
                        Stream.of(row.description(), row.comment(), row.mac())
                                .filter(text -> !text.isEmpty())
                                .toList()));
    }

    /** Takes in a row of LLDP's table of local ports. Its ID may be a name, an ifAlias, a MAC or an ifIndex. */
    @Nullable
    Interface identify(int number, String id, String description) {
        Interface numbered = byIndex.get(number);
        Interface found = named(id);
        if (found == null && id.matches("\\d{1,9}")) {
            found = byIndex.get(Integer.parseInt(id));
        }
        if (found == null) {
            found = named(description);
        }
        if (found == null
                && numbered != null
                && names.candidates(id).contains(parent(numbered).name())) {
            // The ID fits several ports, as a MAC that they share does, and the number is the ifIndex of one.
            found = numbered;
        }
        identified.put(number, Optional.ofNullable(found).map(this::parent));
        return byNumber(number);
    }

    /** Where LLDP does not describe a port, its number is taken for an ifIndex. */
    @Nullable
    Interface byNumber(int number) {
        return identified
                .getOrDefault(number, Optional.ofNullable(byIndex.get(number)).map(this::parent))
                .orElse(null);
    }

    private @Nullable Interface named(String text) {
        String name = names.find(text);
        return name == null ? null : byName.get(name);
    }

    private Interface parent(Interface row) {
        return byName.getOrDefault(row.name().replaceFirst("\\.\\d+$", ""), row);
    }
}
