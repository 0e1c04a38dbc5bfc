package io.fabrictwin.twin.cabling;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.Cable;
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

/** Holds seen wiring against a plan. A cable is correct only where a live end names the planned peer. */
public final class CablingCheck {
    /** Boxes round the payload rate differently; a wrong optic or a lost lane costs an eighth or more. */
    private static final double SPEED_TOLERANCE = 0.02;

    /** The outcome, with the gravest findings first. */
    public record Outcome(int planned, int correct, List<CablingFinding> findings) {}

    private record Pair(String first, String second) {
        Pair reversed() {
            return new Pair(/* first= */ second, /* second= */ first);
        }
    }

    private final List<Cable> plan;
    private final Map<Endpoint, Endpoint> planned = new HashMap<>();

    public CablingCheck(List<Cable> plan) {
        this.plan = plan;
        for (Cable cable : plan) {
            planned.put(cable.a(), cable.b());
            planned.put(cable.b(), cable.a());
        }
    }

    public Outcome check(SeenWiring seen) {
        List<CablingFinding> findings = new ArrayList<>();
        Set<Endpoint> explained = new HashSet<>();
        Set<Pair> partlyUnseen = new HashSet<>();
        int correct = 0;
        for (Cable cable : plan) {
            if (explained.contains(cable.a())) {
                continue;
            }
            Endpoint fromA = seen.peerOf(cable.a());
            Endpoint fromB = seen.peerOf(cable.b());
            if (fromA != null && !fromA.equals(cable.b())) {
                findings.add(misplaced(cable.a(), cable.b(), fromA, seen, explained));
            } else if (fromB != null && !fromB.equals(cable.a())) {
                findings.add(misplaced(cable.b(), cable.a(), fromB, seen, explained));
            } else if (seen.isDown(cable.a()) || seen.isDown(cable.b())) {
                findings.add(finding(Kind.MISSING, cable, "no light: the link is down"));
            } else if (fromA != null || fromB != null) {
                long speedBps = seen.speedBps(cable.a(), cable.b());
                if (cable.speedBps() == 0 || Math.abs((double) speedBps / cable.speedBps() - 1) <= SPEED_TOLERANCE) {
                    correct++;
                } else if (speedBps == 0) {
                    findings.add(finding(Kind.UNSEEN, cable, "the peer is right, but neither end reports its speed"));
                } else {
                    findings.add(finding(
                            Kind.WRONG_SPEED,
                            cable,
                            "runs at " + rate(speedBps) + ", planned " + rate(cable.speedBps())));
                }
            } else if (seen.isAbsent(cable.a()) || seen.isAbsent(cable.b())) {
                Endpoint absent = seen.isAbsent(cable.a()) ? cable.a() : cable.b();
                findings.add(finding(Kind.MISSING, cable, absent.device() + " lists no link " + absent.name()));
            } else {
                findings.add(finding(Kind.UNSEEN, cable, "neither end reports a live peer"));
                partlyUnseen.add(new Pair(cable.a().device(), cable.b().device()));
            }
        }
        List<Cable> live = seen.cables(Set.of());
        for (Cable cable : live) {
            if (!planned.containsKey(cable.a()) && !planned.containsKey(cable.b())) {
                findings.add(new CablingFinding(
                        Kind.UNPLANNED,
                        cable.a().toString(),
                        "",
                        "leads to " + cable.b() + "; the plan uses neither end"));
            }
        }
        findings.addAll(uneven(live, partlyUnseen));
        findings.sort(Comparator.comparing(CablingFinding::kind).thenComparing(CablingFinding::subject));
        return new Outcome(plan.size(), correct, findings);
    }

    private CablingFinding misplaced(
            Endpoint end, Endpoint wanted, Endpoint found, SeenWiring seen, Set<Endpoint> explained) {
        Endpoint other = planned.get(found);
        if (other == null || !wanted.equals(seen.peerOf(other))) {
            return new CablingFinding(
                    Kind.WRONG_PEER,
                    end.toString(),
                    wanted.toString(),
                    "leads to " + found + "; move that end to " + wanted);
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
        plan.forEach(cable -> counts(plannedAndLive, cable)[0]++);
        live.forEach(cable -> counts(plannedAndLive, cable)[1]++);
        List<CablingFinding> findings = new ArrayList<>();
        plannedAndLive.forEach((pair, counts) -> {
            boolean unseen = partlyUnseen.contains(pair) || partlyUnseen.contains(pair.reversed());
            if (counts[0] != counts[1] && !unseen) {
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
        return new CablingFinding(kind, cable.a().toString(), cable.b().toString(), detail);
    }

    private static String rate(long bps) {
        return String.format(Locale.ROOT, "%.1f Gb/s", bps / 1e9);
    }
}
