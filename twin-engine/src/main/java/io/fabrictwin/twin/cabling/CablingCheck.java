package io.fabrictwin.twin.cabling;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.PlannedCable;
import io.fabrictwin.schemas.names.Spelling;
import io.fabrictwin.twin.cabling.CablingFinding.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds seen wiring against a plan. A cable is correct only where a live end names the planned peer. */
public final class CablingCheck {
    /** Boxes round the payload rate differently; a wrong optic or a lost lane costs an eighth or more. */
    private static final double SPEED_TOLERANCE = 0.02;

    /**
     * The outcome, with the gravest findings first.
     *
     * @param outside the cables of an inventory that are not the fabric's, and were not checked
     */
    public record Outcome(int planned, int correct, int outside, List<CablingFinding> findings) {}

    private record Pair(String first, String second) {
        Pair reversed() {
            return new Pair(/* first= */ second, /* second= */ first);
        }
    }

    private final SeenWiring seen;
    private final ResolvedPlan resolved;
    private final List<PlannedCable> plan;
    private final Map<Endpoint, Endpoint> planned = new HashMap<>();
    private final Set<Endpoint> explained = new HashSet<>();

    private CablingCheck(ResolvedPlan resolved, SeenWiring seen) {
        this.seen = seen;
        this.resolved = resolved;
        plan = resolved.cables().stream()
                .filter(cable -> cable.listing() != PlannedCable.Listing.OPTIONAL
                        || seen.peerOf(cable.a().endpoint()) != null)
                .toList();
        for (PlannedCable cable : plan) {
            planned.put(cable.a().endpoint(), cable.b().endpoint());
            planned.put(cable.b().endpoint(), cable.a().endpoint());
        }
    }

    public static Outcome check(List<PlannedCable> plan, SeenWiring seen) {
        return new CablingCheck(new ResolvedPlan(plan, seen), seen).compare();
    }

    private Outcome compare() {
        List<CablingFinding> findings = new ArrayList<>();
        Set<Pair> partlyUnseen = new HashSet<>();
        int correct = 0;
        int passedOver = 0;
        for (PlannedCable cable : plan) {
            if (explained.contains(cable.a().endpoint())) {
                continue;
            }
            CablingFinding finding = judge(cable);
            if (finding == null) {
                correct++;
            } else if (finding.kind() == Kind.UNSEEN && cable.listing() == PlannedCable.Listing.OPTIONAL) {
                passedOver++;
            } else {
                findings.add(finding);
            }
            if (finding != null && finding.kind() == Kind.UNSEEN) {
                partlyUnseen.add(new Pair(
                        cable.a().endpoint().device(), cable.b().endpoint().device()));
            }
        }
        List<Cable> live = withinThePlan(seen.cables(Set.of()));
        for (Cable cable : live) {
            if (!planned.containsKey(cable.a()) && !planned.containsKey(cable.b())) {
                findings.add(new CablingFinding(
                        Kind.UNPLANNED,
                        cable.a().toString(),
                        "",
                        "leads to " + cable.b() + "; the plan uses neither end"));
            }
        }
        if (plan.stream().anyMatch(cable -> cable.listing() == PlannedCable.Listing.PLAN)) {
            findings.addAll(uneven(live, partlyUnseen));
        }
        findings.sort(Comparator.comparing(CablingFinding::kind).thenComparing(CablingFinding::subject));
        // Cables that need not be there prove nothing of a plan that matches no other.
        return plan.stream().allMatch(cable -> cable.listing() == PlannedCable.Listing.OPTIONAL)
                ? new Outcome(0, 0, resolved.outside(), findings)
                : new Outcome(plan.size() - passedOver, correct, resolved.outside(), findings);
    }

    /** Null for a cable that is correct. */
    private @Nullable CablingFinding judge(PlannedCable listed) {
        Cable cable = listed.cable();
        Endpoint fromA = identified(seen.peerOf(cable.a()), cable.b());
        Endpoint fromB = identified(seen.peerOf(cable.b()), cable.a());
        if (fromA != null && !fromA.equals(cable.b())) {
            String doubt = doubt(listed, fromA);
            return doubt == null
                    ? misplaced(cable.a(), cable.b(), fromA)
                    : finding(Kind.UNSEEN, cable, "leads to " + fromA + doubt);
        }
        if (fromB != null && !fromB.equals(cable.a())) {
            return misplaced(cable.b(), cable.a(), fromB);
        }
        if (seen.isDown(cable.a()) || seen.isDown(cable.b())) {
            return finding(Kind.MISSING, cable, "no light: the link is down");
        }
        if (fromA != null || fromB != null) {
            return speedFinding(cable, seen);
        }
        for (Endpoint end : List.of(cable.a(), cable.b())) {
            if (!end.name().isEmpty() && seen.isAbsent(end)) {
                return listed.listing() == PlannedCable.Listing.PLAN
                                || seen.known().namesAnyLike(end)
                        ? finding(Kind.MISSING, cable, end.device() + " lists no link " + end.name())
                        : finding(
                                Kind.UNSEEN,
                                cable,
                                end.device() + " does not say which of its links go through " + end.name());
            }
        }
        Endpoint named = seen.peerOf(cable.a()) != null ? seen.peerOf(cable.a()) : seen.peerOf(cable.b());
        return finding(
                Kind.UNSEEN,
                cable,
                named != null
                        ? "its peer is given as " + named + ", which no link is known by"
                        : seen.isPort(cable.a())
                                ? "no LLDP neighbour is reported on the port"
                                : "neither end reports a live peer");
    }

    /** Why a cable may be right, though its far end goes by another name than in the plan. */
    private @Nullable String doubt(PlannedCable cable, Endpoint found) {
        Endpoint wanted = cable.b().endpoint();
        Endpoint rival = planned.get(found);
        if (cable.listing() != PlannedCable.Listing.PLAN
                && !wanted.name().isEmpty()
                && resolved.isUnheardOf(wanted.device())
                && (rival == null || resolved.isUnheardOf(rival.device()))) {
            return "; that is wrong unless " + wanted.device() + ", which nothing reports, is a patch panel";
        }
        boolean isOtherNameOfNic = seen.isPort(cable.a().endpoint())
                && found.device().equals(wanted.device())
                && rival == null
                && !resolved.isKnown(wanted);
        return isOtherNameOfNic ? "; the host is right, and no NIC of it is known as " + wanted.name() : null;
    }

    /** A plan of host cables says nothing of fabric links. An inventory lists no backplane, and may pass through panels. */
    private List<Cable> withinThePlan(List<Cable> live) {
        List<PlannedCable> links = plan.stream().filter(this::isOfFabricLink).toList();
        if (links.stream().anyMatch(cable -> cable.listing() == PlannedCable.Listing.PLAN)) {
            return live;
        }
        Set<String> covered = links.stream()
                .filter(cable -> resolved.isKnown(cable.a().endpoint())
                        && resolved.isKnown(cable.b().endpoint()))
                .flatMap(cable -> Stream.of(cable.a(), cable.b()))
                .map(end -> end.endpoint().device())
                .collect(Collectors.toSet());
        return live.stream()
                .filter(cable -> cable.b().equals(planned.get(cable.a()))
                        || ((covered.contains(cable.a().device())
                                        || covered.contains(cable.b().device()))
                                && !KnownEnds.box(cable.a().device())
                                        .equals(KnownEnds.box(cable.b().device()))))
                .toList();
    }

    private boolean isOfFabricLink(PlannedCable cable) {
        Endpoint a = cable.a().endpoint();
        return seen.isLink(a)
                || (!seen.isPort(a)
                        && seen.known().isOfFabric(cable.b().endpoint().device()));
    }

    /** Null for a MAC or an index that nothing explains, and that may well be the planned end. */
    private @Nullable Endpoint identified(@Nullable Endpoint found, Endpoint wanted) {
        if (found == null || planned.containsKey(found)) {
            return found;
        }
        boolean unexplained = found.device().equals(wanted.device())
                ? Spelling.isIdentifier(found.name(), wanted.name())
                : Spelling.isMac(found.device()) && !Spelling.isMac(wanted.device());
        return unexplained ? null : found;
    }

    private static @Nullable CablingFinding speedFinding(Cable cable, SeenWiring seen) {
        long speedBps = seen.speedBps(cable.a(), cable.b());
        long fasterBps = seen.fasterSpeedBps(cable.a(), cable.b());
        if (cable.speedBps() != 0 && speedBps == 0) {
            return finding(Kind.UNSEEN, cable, "the peer is right, but neither end reports its speed");
        }
        if (deviation(cable, speedBps) > SPEED_TOLERANCE) {
            return finding(
                    Kind.WRONG_SPEED, cable, "runs at " + rate(speedBps) + ", planned " + rate(cable.speedBps()));
        }
        return deviation(cable, fasterBps) > SPEED_TOLERANCE
                ? finding(
                        Kind.UNSEEN,
                        cable,
                        "the peer is right, but its ends report " + rate(speedBps) + " and " + rate(fasterBps))
                : null;
    }

    /** Negative where the plan gives no speed. */
    static double deviation(Cable cable, long speedBps) {
        return cable.speedBps() == 0 ? -1 : Math.abs((double) speedBps / cable.speedBps() - 1);
    }

    private CablingFinding misplaced(Endpoint end, Endpoint wanted, Endpoint found) {
        Endpoint other = planned.get(found);
        if (other == null || !wanted.equals(seen.peerOf(other))) {
            return new CablingFinding(
                    Kind.WRONG_PEER,
                    end.toString(),
                    name(wanted),
                    "leads to " + found + "; move that end to " + name(wanted));
        }
        explained.add(other);
        explained.add(found);
        // Either pair of plugs can be exchanged; the pair on one device needs no walk.
        String plugs = wanted.device().equals(found.device()) ? found + " and " + wanted : end + " and " + other;
        return new CablingFinding(
                Kind.SWAPPED,
                end.toString(),
                wanted.toString(),
                "leads to " + found + "; exchange the plugs in " + plugs);
    }

    /** Counts are held against the plan and not against other pairs, since real wiring is irregular by design. */
    private List<CablingFinding> uneven(List<Cable> live, Set<Pair> partlyUnseen) {
        Map<Pair, int[]> plannedAndLive = new LinkedHashMap<>();
        plan.stream().filter(this::isOfFabricLink).forEach(cable -> counts(plannedAndLive, cable.cable())[0]++);

        live.forEach(cable -> counts(plannedAndLive, cable)[1]++);
        List<CablingFinding> findings = new ArrayList<>();
        plannedAndLive.forEach((pair, counts) -> {
            boolean unseen = partlyUnseen.contains(pair) || partlyUnseen.contains(pair.reversed());
            if (counts[0] != counts[1] && !unseen && !Spelling.isMac(pair.first()) && !Spelling.isMac(pair.second())) {
                findings.add(new CablingFinding(
                        Kind.UNEVEN,
                        pair.first(),
                        pair.second(),
                        "live cables between them: " + counts[1] + ", planned " + counts[0]));
            }
        });
        return findings;
    }

    private static int[] counts(Map<Pair, int[]> counts, Cable cable) {
        int[] reversed = counts.get(new Pair(cable.b().device(), cable.a().device()));
        return reversed != null
                ? reversed
                : counts.computeIfAbsent(new Pair(cable.a().device(), cable.b().device()), unused -> new int[2]);
    }

    private static CablingFinding finding(Kind kind, Cable cable, String detail) {
        return new CablingFinding(kind, cable.a().toString(), name(cable.b()), detail);
    }

    private static String name(Endpoint end) {
        return end.name().isEmpty() ? end.device() : end.toString();
    }

    private static String rate(long bps) {
        return String.format(Locale.ROOT, "%.1f Gb/s", bps / 1e9);
    }
}
