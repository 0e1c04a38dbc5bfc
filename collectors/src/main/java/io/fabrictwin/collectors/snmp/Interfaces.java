package io.fabrictwin.collectors.snmp;

import io.fabrictwin.collectors.snmp.Walker.Column;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.input.Text;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.Variable;

/**
 * A box's ports and links, by ifIndex. An interface is known by its name, since its index may change.
 *
 * @param whole whether the tables of names were read to their ends
 */
record Interfaces(Map<Integer, Interface> byIndex, boolean whole) {
    static final Interfaces NONE = new Interfaces(Map.of(), false);

    private static final OID IF_NAME = new OID("1.3.6.1.2.1.31.1.1.1.1");
    private static final OID IF_DESCR = new OID("1.3.6.1.2.1.2.2.1.2");
    private static final OID IF_TYPE = new OID("1.3.6.1.2.1.2.2.1.3");
    private static final OID IF_OPER_STATUS = new OID("1.3.6.1.2.1.2.2.1.8");

    /** Its name is its ifName, or failing that its ifDescr. */
    record Interface(Kind kind, String name, String description) {}

    static Interfaces read(
            AgentClient agent, Walker walker, SnmpSettings settings, SnmpProfile profile, Consumer<String> problems)
            throws IOException {
        Map<OID, Column> table = walker.walk(agent, List.of(IF_NAME, IF_DESCR, IF_TYPE, IF_OPER_STATUS));
        Column names = Objects.requireNonNull(table.get(IF_NAME));
        Column descriptions = Objects.requireNonNull(table.get(IF_DESCR));
        Column types = Objects.requireNonNull(table.get(IF_TYPE));
        Column states = Objects.requireNonNull(table.get(IF_OPER_STATUS));
        List<String> partial = List.of(names, descriptions, types).stream()
                .map(Column::problem)
                .filter(Objects::nonNull)
                .toList();
        partial.forEach(problems);
        Pattern wanted = Pattern.compile(settings.interfaces());
        Pattern links = Pattern.compile(Objects.requireNonNullElse(settings.links(), profile.links()));
        TreeSet<OID> indexes = new TreeSet<>(names.rows().keySet());
        // Past where ifName broke off, ifDescr might give an interface a second name.
        if (names.problem() == null) {
            indexes.addAll(descriptions.rows().keySet());
        }
        Map<Integer, Interface> found = new TreeMap<>();
        Map<String, OID> indexByName = new HashMap<>();
        for (OID index : indexes) {
            String description = Variables.text(value(descriptions, index));
            String ifName = Variables.text(value(names, index));
            String name = ifName.isEmpty() ? description : ifName;
            Long type = Variables.number(value(types, index));
            if (index.size() != 1
                    || index.get(0) < 0
                    || name.isEmpty()
                    || !wanted.matcher(name).matches()
                    || (type == null
                            ? types.problem() != null
                            : !profile.types().isEmpty() && !profile.types().contains(type))) {
                continue;
            }
            OID rival = indexByName.get(name);
            if (rival != null) {
                OID kept = isUp(states, rival) && !isUp(states, index) ? rival : index;
                problems.accept("the interface " + Text.quote(name) + " is listed at both ifIndex " + rival + " and "
                        + index + "; reading " + kept);
                if (kept.equals(rival)) {
                    continue;
                }
                found.remove(rival.get(0));
            }
            indexByName.put(name, index);
            found.put(
                    index.get(0),
                    new Interface(links.matcher(name).matches() ? Kind.LINK : Kind.PORT, name, description));
        }
        return new Interfaces(found, partial.isEmpty());
    }

    boolean hasLinks() {
        return byIndex.values().stream().anyMatch(found -> found.kind() == Kind.LINK);
    }

    private static boolean isUp(Column states, OID index) {
        return Objects.equals(Variables.number(value(states, index)), 1L);
    }

    static @Nullable Variable value(Column column, OID index) {
        Walker.Cell cell = column.rows().get(index);
        return cell == null ? null : cell.value();
    }
}
