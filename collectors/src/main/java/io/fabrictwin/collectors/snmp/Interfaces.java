package io.fabrictwin.collectors.snmp;

import io.fabrictwin.schemas.input.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snmp4j.smi.OID;

/**
 * The rows of a box's interface table, by ifIndex. An interface is known by its name, since its index may change.
 *
 * @param reported those that are read
 * @param others the rest, such as management ports and bundles, which LLDP may name too
 * @param whole whether the tables of names were read to their ends
 */
record Interfaces(Map<Integer, Interface> reported, List<Interface> others, boolean whole) {
    private static final OID IF_NAME = new OID("1.3.6.1.2.1.31.1.1.1.1");
    private static final OID IF_ALIAS = new OID("1.3.6.1.2.1.31.1.1.1.18");
    private static final OID IF_DESCR = new OID("1.3.6.1.2.1.2.2.1.2");
    private static final OID IF_TYPE = new OID("1.3.6.1.2.1.2.2.1.3");
    private static final OID IF_PHYS_ADDRESS = new OID("1.3.6.1.2.1.2.2.1.6");
    private static final OID IF_OPER_STATUS = new OID("1.3.6.1.2.1.2.2.1.8");

    /**
     * One row. A text that the box does not give is empty.
     *
     * @param name its ifName, or failing that its ifDescr
     * @param comment its ifAlias, which an operator typed
     */
    record Interface(int index, String name, String description, String comment, String mac) {}

    static Interfaces read(
            Agent agent, Walker walker, SnmpSettings settings, SnmpProfile profile, Consumer<String> problems)
            throws IOException {
        Walker.Table table =
                walker.walk(agent, List.of(IF_NAME, IF_DESCR, IF_TYPE, IF_OPER_STATUS, IF_ALIAS, IF_PHYS_ADDRESS));
        List<String> partial = Stream.of(IF_NAME, IF_DESCR, IF_TYPE)
                .map(oid -> table.column(oid).problem())
                .filter(Objects::nonNull)
                .toList();
        partial.forEach(problems);
        TreeSet<OID> indexes = new TreeSet<>(table.column(IF_NAME).rows().keySet());
        // Past where ifName broke off, ifDescr might give an interface a second name.
        if (table.column(IF_NAME).problem() == null) {
            indexes.addAll(table.column(IF_DESCR).rows().keySet());
        }
        Pattern wanted = Pattern.compile(Objects.requireNonNullElse(settings.interfaces(), profile.interfaces()));
        Map<String, Interface> byName = new HashMap<>();
        List<Interface> others = new ArrayList<>();
        for (OID index : indexes) {
            String description = table.text(IF_DESCR, index);
            String name = table.text(IF_NAME, index).isEmpty() ? description : table.text(IF_NAME, index);
            if (index.size() != 1 || index.get(0) < 0 || name.isEmpty()) {
                continue;
            }
            Interface row = new Interface(
                    index.get(0),
                    name,
                    description,
                    table.text(IF_ALIAS, index),
                    Variables.address(table.value(IF_PHYS_ADDRESS, index)));
            if (wanted.matcher(name).matches()
                    && row.index() <= profile.lastIfIndex()
                    && hasType(table, index, profile)) {
                byName.merge(name, row, (first, second) -> oneOfTwo(first, second, table, problems));
            } else {
                others.add(row);
            }
        }
        Map<Integer, Interface> reported = new TreeMap<>();
        byName.values().forEach(row -> reported.put(row.index(), row));
        return new Interfaces(reported, others, partial.isEmpty());
    }

    private static boolean hasType(Walker.Table table, OID index, SnmpProfile profile) {
        Long type = table.number(IF_TYPE, index);
        return type == null
                ? table.column(IF_TYPE).problem() == null
                : profile.types().isEmpty() || profile.types().contains(type);
    }

    private static Interface oneOfTwo(
            Interface first, Interface second, Walker.Table table, Consumer<String> problems) {
        Interface kept = isUp(first, table) && !isUp(second, table) ? first : second;
        problems.accept("the interface " + Text.quote(kept.name()) + " is listed at both ifIndex " + first.index()
                + " and " + second.index() + "; reading " + kept.index());
        return kept;
    }

    private static boolean isUp(Interface row, Walker.Table table) {
        return Objects.equals(table.number(IF_OPER_STATUS, new OID(new int[] {row.index()})), 1L);
    }
}
