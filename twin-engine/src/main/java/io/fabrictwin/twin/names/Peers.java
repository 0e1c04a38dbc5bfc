package io.fabrictwin.twin.names;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.names.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The far end that each link has named, and the link that this means. */
final class Peers {
    /** One link's far end. */
    static final class Peer {
        String given = "";
        String id = "";

        /** By the names that the far end is reported by, as far as they are known. */
        String resolved = "";

        /** What the rest of the twin last heard. */
        String told = "";
    }

    private final Map<String, Map<String, Peer>> byDevice = new HashMap<>();

    /** By the name of the device's link. */
    Map<String, Peer> of(String device) {
        return byDevice.computeIfAbsent(device, unused -> new LinkedHashMap<>());
    }

    void remove(String device) {
        byDevice.remove(device);
    }

    void resolve(FabricNames names) {
        Map<Endpoint, Endpoint> far = new HashMap<>();
        byDevice.forEach((device, peers) -> peers.forEach((link, peer) -> {
            Endpoint given = Endpoint.parse(peer.given);
            if (given != null) {
                far.put(new Endpoint(device, link), resolve(given, Endpoint.parse(peer.id), names));
            }
        }));
        far.putAll(byTheFarEndsWord(far, names));
        far.forEach((end, other) -> {
            Peer peer = Objects.requireNonNull(of(end.device()).get(end.name()));
            String text = other.toString();
            peer.resolved = text.equals(peer.given) ? peer.given : text;
        });
    }

    /** LLDP's identifiers are unique where names may not be, as on two boxes that kept their default host name. */
    private static Endpoint resolve(Endpoint given, @Nullable Endpoint id, FabricNames names) {
        String identified = id == null ? null : names.device(id.device());
        Endpoint named = names.resolve(identified == null ? given : new Endpoint(identified, given.name()));
        Endpoint byId = id == null ? named : names.resolve(new Endpoint(named.device(), id.name()));
        return names.has(byId) ? byId : named;
    }

    /**
     * An address or an index that no link is known by can still be placed: at the one link of that device which names this
     * one, or at its only link to this device that is just as unplaced. A port's name is never overruled like that.
     */
    private static Map<Endpoint, Endpoint> byTheFarEndsWord(Map<Endpoint, Endpoint> far, FabricNames names) {
        Map<List<String>, List<Endpoint>> unplaced = new HashMap<>();
        far.forEach((end, other) -> {
            if (!names.has(other) && Spelling.isIdentifier(other.name(), end.name())) {
                unplaced.computeIfAbsent(List.of(end.device(), other.device()), unused -> new ArrayList<>())
                        .add(end);
            }
        });
        Map<Endpoint, List<Endpoint>> namedBy =
                unplaced.isEmpty() ? Map.of() : far.keySet().stream().collect(Collectors.groupingBy(far::get));
        Map<Endpoint, Endpoint> placed = new HashMap<>();
        unplaced.forEach((pair, ends) -> {
            for (Endpoint end : ends) {
                List<Endpoint> candidates = namedBy.getOrDefault(end, List.of()).stream()
                        .filter(other -> other.device().equals(pair.get(1)))
                        .toList();
                if (candidates.isEmpty() && ends.size() == 1) {
                    candidates = unplaced.getOrDefault(List.of(pair.get(1), pair.get(0)), List.of());
                }
                if (candidates.size() == 1 && !candidates.contains(end)) {
                    placed.put(end, candidates.get(0));
                }
            }
        });
        return placed;
    }
}
