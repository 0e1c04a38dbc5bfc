package io.fabrictwin.collectors.snmp;

import io.fabrictwin.collectors.snmp.Interfaces.Interface;
import io.fabrictwin.schemas.catalogue.Aliases;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a box's interfaces are: which are fabric links, and where those lead.
 *
 * @param aliases the box's own, as the metric has them
 * @param ports by ifIndex
 * @param whole whether the box's tables of names were read to their ends
 * @param leadToSwitches the names that last heard a switch, since a link that is down hears nothing
 */
record Survey(String aliases, Map<Integer, Port> ports, boolean whole, Set<String> leadToSwitches) {
    static final Survey NONE = new Survey("", Map.of(), false, Set.of());

    private static final Pattern NAMED_AS_LINK = Pattern.compile("fab-.*");

    /** A host port or a fabric link, with its neighbour if it has exactly one. */
    record Port(
            Kind kind,
            String name,
            String aliases,
            String comment,
            @Nullable Neighbour neighbour) {}

    static Survey of(
            String systemName,
            Interfaces interfaces,
            Lldp lldp,
            SnmpSettings settings,
            SnmpProfile profile,
            Survey before) {
        String given = settings.links() != null ? settings.links() : profile.links();
        Pattern links = given == null ? NAMED_AS_LINK : Pattern.compile(given);
        Set<String> leadToSwitches = new HashSet<>(before.leadToSwitches);
        Map<Integer, Port> ports = new TreeMap<>();
        for (Interface row : interfaces.reported().values()) {
            Set<Neighbour> heard = lldp.neighbours().getOrDefault(row, Set.of());
            if (heard.stream().anyMatch(Neighbour::isSwitch)) {
                leadToSwitches.add(row.name());
            } else if (!heard.isEmpty()) {
                leadToSwitches.remove(row.name());
            }
            boolean seemsLink = settings.role() == Role.FABRIC || leadToSwitches.contains(row.name());
            boolean isLink = links.matcher(row.name()).matches() || (given == null && seemsLink);
            ports.put(
                    row.index(),
                    new Port(
                            isLink ? Kind.LINK : Kind.PORT,
                            row.name(),
                            aliases(row, isLink, lldp, profile),
                            row.comment(),
                            heard.size() == 1 ? heard.iterator().next() : null));
        }
        return new Survey(
                Aliases.join(
                        "",
                        Stream.concat(Stream.of(systemName), lldp.ownNames().stream())
                                .toList()),
                ports,
                interfaces.whole(),
                leadToSwitches);
    }

    /** The name that the box itself uses comes first. A link adds all that a neighbour may know it by. */
    private static String aliases(Interface row, boolean isLink, Lldp lldp, SnmpProfile profile) {
        List<String> names = new ArrayList<>(List.of(profile.nativeName(row.index()), row.description()));
        if (isLink) {
            names.addAll(lldp.ownPortNames().getOrDefault(row, List.of(Integer.toString(row.index()), row.comment())));
            names.add(row.mac());
        }
        return Aliases.join(row.name(), names);
    }

    void putFacts(FrameBuilder frame, long nowNs) {
        put(frame, Kind.DEVICE, "", nowNs, Metric.ALIASES, aliases);
        for (Port port : ports.values()) {
            put(frame, port.kind(), port.name(), nowNs, Metric.ALIASES, port.aliases());
            if (port.kind() == Kind.PORT) {
                put(frame, Kind.PORT, port.name(), nowNs, Metric.DESCRIPTION, port.comment());
                put(
                        frame,
                        Kind.PORT,
                        port.name(),
                        nowNs,
                        Metric.PEER,
                        port.neighbour() == null || port.neighbour().isSwitch()
                                ? ""
                                : port.neighbour().peer());
            } else if (port.neighbour() != null) {
                put(
                        frame,
                        Kind.LINK,
                        port.name(),
                        nowNs,
                        Metric.PEER,
                        port.neighbour().peer());
                put(
                        frame,
                        Kind.LINK,
                        port.name(),
                        nowNs,
                        Metric.PEER_ID,
                        port.neighbour().peerId());
            }
        }
    }

    private static void put(FrameBuilder frame, Kind kind, String name, long nowNs, Metric metric, String text) {
        if (!text.isEmpty()) {
            frame.put(kind, name, nowNs, metric, text);
        }
    }
}
