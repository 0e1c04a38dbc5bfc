package io.fabrictwin.operations.hosts;

import io.fabrictwin.analytics.store.HostTable;
import io.fabrictwin.formats.hosts.HostNames;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.NameOrder;
import io.fabrictwin.schemas.names.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which host is on which port: by the user's map, or else by LLDP, or else by the port's description. Immutable. */
public final class HostPorts {
    private static final Pattern WORDS = Pattern.compile("[^\\w.-]+");
    private static final Pattern WORDS_AND_UNDERSCORES = Pattern.compile("[^a-zA-Z\\d.-]+");
    private static final Pattern NIC = Pattern.compile("(en[opsxP]|eth|ib|bond|rdma|roce|mlx5_|bnxt_re)\\w*\\d");

    private final Map<String, HostPort> byPort = new TreeMap<>(NameOrder::compare);
    private final Map<String, List<HostPort>> byHost = new HashMap<>();
    private final HostNames names;

    /** A description counts only where it names one host of a job, or of the map. */
    public HostPorts(List<HostTable.Mapped> map, List<HostTable.PortFacts> facts, Collection<String> hostsOfJobs) {
        HostNames known = new HostNames(Stream.concat(map.stream().map(HostTable.Mapped::host), hostsOfJobs.stream())
                .toList());
        for (HostTable.PortFacts port : facts) {
            Endpoint peer = Endpoint.parse(port.peer());
            // A NIC's own firmware names itself by its MAC, which is no host's name.
            HostPort learned = peer == null || Spelling.isMac(peer.device())
                    ? described(port, known)
                    : new HostPort(
                            port.port(),
                            Objects.requireNonNullElse(known.find(peer.device()), peer.device()),
                            List.of(peer.name()),
                            HostPort.Source.LLDP);
            if (learned != null) {
                byPort.put(port.port(), learned);
            }
        }
        for (HostTable.Mapped row : map) {
            HostPort learned = byPort.get(row.port());
            List<String> nics = !row.nic().isBlank()
                    ? List.of(row.nic().strip().split("[\\s|,;]+"))
                    : learned != null && learned.host().equals(row.host()) ? learned.nics() : List.of();
            byPort.put(row.port(), new HostPort(row.port(), row.host(), nics, HostPort.Source.FILE));
        }
        byPort.values()
                .forEach(port -> byHost.computeIfAbsent(port.host(), unused -> new ArrayList<>())
                        .add(port));
        names = new HostNames(byHost.keySet());
    }

    public static HostPorts read(HostTable table) {
        return read(table, List.of());
    }

    /** With hosts whose jobs are yet to be stored. */
    public static HostPorts read(HostTable table, Collection<String> moreHosts) {
        List<HostTable.PortFacts> facts = table.portFacts();
        return new HostPorts(
                table.map(),
                facts,
                Stream.concat((facts.isEmpty() ? List.<String>of() : table.hostsOfJobs()).stream(), moreHosts.stream())
                        .toList());
    }

    /** In the order of their ports. */
    public List<HostPort> all() {
        return List.copyOf(byPort.values());
    }

    public int hosts() {
        return byHost.size();
    }

    public @Nullable HostPort on(String port) {
        return byPort.get(port);
    }

    /** The host may be named with or without its domain. */
    public List<HostPort> of(String host) {
        String known = names.find(host);
        return known == null ? List.of() : List.copyOf(byHost.getOrDefault(known, List.of()));
    }

    public Map<String, String> hostByPort() {
        return byPort.values().stream().collect(Collectors.toMap(HostPort::port, HostPort::host));
    }

    private static @Nullable HostPort described(HostTable.PortFacts port, HostNames known) {
        for (Pattern separator : List.of(WORDS, WORDS_AND_UNDERSCORES)) {
            List<String> words = List.of(separator.split(port.description()));
            List<String> hosts = words.stream()
                    .map(known::find)
                    .filter(Objects::nonNull)
                    .distinct()
                    .toList();
            if (hosts.size() == 1) {
                return new HostPort(
                        port.port(),
                        hosts.get(0),
                        words.stream().filter(NIC.asMatchPredicate()).toList(),
                        HostPort.Source.DESCRIPTION);
            }
        }
        return null;
    }
}
