package io.fabrictwin.operations.cabling;

import io.fabrictwin.analytics.store.read.EndFacts;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.fabric.PlannedCable;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.schemas.wire.results.OpticWindow;
import io.fabrictwin.twin.cabling.KnownEnds;
import io.fabrictwin.twin.cabling.ResolvedPlan;
import io.fabrictwin.twin.cabling.SeenWiring;
import io.fabrictwin.twin.optics.Repair;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds each port and link on the floor, and its optic, by what its box and the plan tell. Not thread-safe. */
public final class CableLocations {
    private final SeenWiring seen;
    private final Map<Endpoint, Endpoint> lastPeers = new HashMap<>();

    /** Each planned cable under both its ends, with that end first. */
    private final Map<Endpoint, PlannedCable> planned = new HashMap<>();

    private final Map<String, String> racks = new HashMap<>();
    private final Map<Endpoint, OpticWindow> optics = new HashMap<>();

    /** As they were at a moment. It reads every port and link of the fabric, so keep it for several questions. */
    public static CableLocations of(StoredRun run, long atNs, List<PlannedCable> plan) {
        return new CableLocations(WiringSnapshot.orEmpty(run, atNs), plan);
    }

    public CableLocations(WiringSnapshot snapshot, List<PlannedCable> plan) {
        seen = snapshot.seen();
        for (EndFacts port : snapshot.ends()) {
            Endpoint host = Endpoint.parse(port.peer());
            if (port.kind() == Kind.PORT && host != null) {
                lastPeers.put(port.end(), host);
            }
        }
        for (LinkWindow link : snapshot.links()) {
            if (!link.getPeerDevice().isEmpty()) {
                Endpoint end = new Endpoint(link.getDevice(), link.getLink());
                Endpoint peer = new Endpoint(link.getPeerDevice(), link.getPeerLink());
                lastPeers.put(end, peer);
                lastPeers.putIfAbsent(peer, end);
            }
        }
        for (PlannedCable cable : new ResolvedPlan(plan, seen).cables()) {
            for (PlannedCable turned : List.of(cable, cable.between(cable.b(), cable.a()))) {
                planned.put(turned.a().endpoint(), turned);
                if (!turned.a().rack().isEmpty()) {
                    racks.put(
                            KnownEnds.box(turned.a().endpoint().device()),
                            turned.a().rack());
                }
            }
        }
        for (OpticWindow optic : snapshot.optics()) {
            optics.put(new Endpoint(optic.getDevice(), optic.getPort()), optic);
            // A faceplate is the box's, and its lanes may go to several chips.
            optics.putIfAbsent(onBox(optic.getDevice(), optic.getPort()), optic);
        }
    }

    /** The cable in a port or link end. One that leads elsewhere than planned may not be the one with that label. */
    public CableLocation locate(Endpoint end) {
        PlannedCable cable = planned.get(end);
        Endpoint far = seen.peerOf(end) != null ? seen.peerOf(end) : lastPeers.get(end);
        if (far == null && cable != null && !cable.b().endpoint().name().isEmpty()) {
            far = cable.b().endpoint();
        }
        boolean elsewhere = cable != null
                && far != null
                && !far.equals(cable.b().endpoint())
                && seen.peerOf(end) != null
                && (seen.known().isOfFabric(cable.b().endpoint().device())
                        || seen.peerOf(cable.b().endpoint()) != null);
        return new CableLocation(
                place(end), far == null ? null : place(far), cable == null || elsewhere ? "" : cable.label());
    }

    /** Null where it is no port or link, or nothing is known of it but its name. */
    @Nullable
    CableLocation locate(String subject) {
        Endpoint end = Endpoint.parse(subject);
        CableLocation location = end == null ? null : locate(end);
        return location != null && location.addsToNames() ? location : null;
    }

    /** The optic that a port or link goes through, where its box reports one. */
    public @Nullable OpticWindow optic(Endpoint end) {
        PlannedCable cable = planned.get(end);
        return Stream.of(
                        end,
                        onBox(end.device(), seen.known().faceplate(end)),
                        onBox(end.device(), cable == null ? "" : cable.a().faceplate()))
                .map(optics::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** What to do to the cable in this end, by the light at both its ends. */
    public Repair repair(Endpoint end) {
        CableLocation.End far = locate(end).far();
        return Repair.of(
                new Repair.End(end, optic(end)), far == null ? null : new Repair.End(far.end(), optic(far.end())));
    }

    private CableLocation.End place(Endpoint end) {
        PlannedCable cable = planned.get(end);
        OpticWindow optic = optic(end);
        return new CableLocation.End(
                end,
                cable == null || cable.a().faceplate().isEmpty()
                        ? seen.known().faceplate(end)
                        : cable.a().faceplate(),
                racks.getOrDefault(KnownEnds.box(end.device()), ""),
                optic == null ? "" : optic.getSerial());
    }

    private static Endpoint onBox(String device, String port) {
        return new Endpoint(KnownEnds.box(device), port);
    }
}
