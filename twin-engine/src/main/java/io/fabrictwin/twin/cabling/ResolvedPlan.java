package io.fabrictwin.twin.cabling;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.PlannedCable;
import io.fabrictwin.twin.names.FabricNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** A plan in the names that the devices report, with a row for each of their links and ports, and without other cables. */
public final class ResolvedPlan {
    private static final Pattern MANAGEMENT = Pattern.compile(
            "(?i)(ma(nagement)?|mgmt|con(sole)?|serial|psu?|power|pwr|bmc|ipmi|oob|usb)(?![a-z]).*|eth0");

    private final SeenWiring seen;
    private final FabricNames names;
    private final Map<Set<Endpoint>, PlannedCable> byEnds = new LinkedHashMap<>();
    private final Set<Endpoint> used = new HashSet<>();
    private int outside;

    /** The plan may name an end by its box or its chip, in any spelling that fits one that is known, or by its faceplate. */
    public ResolvedPlan(List<PlannedCable> plan, SeenWiring seen) {
        this.seen = seen;
        names = seen.names();
        plan.stream().sorted(Comparator.comparing(PlannedCable::listing)).forEach(this::add);
    }

    /** Of a host's cable, the port is the first end. */
    public List<PlannedCable> cables() {
        return List.copyOf(byEnds.values());
    }

    /** How many of an inventory's cables touch no port or link of the fabric. */
    public int outside() {
        return outside;
    }

    boolean isKnown(Endpoint end) {
        return names.has(end);
    }

    /** Whether nothing reports it, and nothing names it as a neighbour. */
    boolean isUnheardOf(String device) {
        return !seen.known().isOfFabric(device) && names.device(device) == null;
    }

    private void add(PlannedCable given) {
        boolean aIsOurs = isOfFabric(given.a());
        boolean bIsOurs = isOfFabric(given.b());
        if (!aIsOurs && !bIsOurs && given.listing() != PlannedCable.Listing.PLAN) {
            outside += given.b().endpoint().name().isEmpty() ? 0 : 1;
            return;
        }
        PlannedCable cable = !aIsOurs && bIsOurs ? given.between(given.b(), given.a()) : given;
        List<Endpoint> near = find(cable.a());
        List<Endpoint> far = new ArrayList<>(find(cable.b()));
        if (near.size() > 1 && near.size() == far.size()) {
            // The order of the lanes within a cable is no plan's to choose.
            List<Endpoint> unmatched = new ArrayList<>();
            for (Endpoint end : near) {
                Endpoint peer = seen.peerOf(end);
                if (peer != null && far.remove(peer)) {
                    put(cable, end, peer);
                } else {
                    unmatched.add(end);
                }
            }
            unmatched.forEach(end -> put(cable, end, far.remove(0)));
        } else {
            near.forEach(end -> put(cable, end, farEnd(end, cable.b(), far)));
        }
    }

    private Endpoint farEnd(Endpoint end, PlannedCable.End planned, List<Endpoint> fitting) {
        Endpoint peer = seen.peerOf(end);
        boolean fits = peer != null
                && (fitting.contains(peer)
                        || (planned.endpoint().name().isEmpty()
                                && seen.known()
                                        .devicesOf(fitting.get(0).device())
                                        .contains(peer.device())));
        return peer != null && fits ? peer : fitting.get(0);
    }

    private void put(PlannedCable given, Endpoint a, Endpoint b) {
        if (given.listing() == PlannedCable.Listing.OPTIONAL && used.contains(a)) {
            return;
        }
        used.add(a);
        used.add(b);
        long seenBps = seen.speedBps(a, b);
        // Of two listings of one cable, the one that is further from what was seen must not be hidden.
        byEnds.merge(
                Set.copyOf(List.of(a, b)),
                given.between(given.a().at(a), given.b().at(b)),
                (first, second) ->
                        CablingCheck.deviation(second.cable(), seenBps) > CablingCheck.deviation(first.cable(), seenBps)
                                ? second
                                : first);
    }

    private boolean isOfFabric(PlannedCable.End end) {
        return !end.endpoint().name().isEmpty()
                && seen.known().isOfFabric(end.endpoint().device())
                && (!MANAGEMENT.matcher(end.endpoint().name()).matches() || hasExactly(end.endpoint()));
    }

    /** SONiC's management port, eth0, would pass for short for Ethernet0. */
    private boolean hasExactly(Endpoint end) {
        return seen.known().devicesOf(names.resolve(end).device()).stream()
                .anyMatch(device -> isKnown(new Endpoint(device, end.name())));
    }

    /** The known ends that it means, or else itself, with its device as that is reported. */
    private List<Endpoint> find(PlannedCable.End end) {
        Endpoint given = names.resolve(seen.known().nic(end.endpoint()));
        for (String name : List.of(given.name(), end.faceplate())) {
            List<Endpoint> named = seen.known().devicesOf(given.device()).stream()
                    .map(device -> names.resolve(new Endpoint(device, name)))
                    .filter(this::isKnown)
                    .toList();
            List<Endpoint> found = named.size() == 1 ? named : seen.known().behind(given.device(), name);
            if (!found.isEmpty()) {
                return found;
            }
        }
        return List.of(given);
    }
}
