package io.fabrictwin.twin.cabling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabrictwin.formats.csv.CablingPlan;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.PlannedCable;
import io.fabrictwin.schemas.wire.results.LinkWindow.State;
import io.fabrictwin.twin.cabling.CablingFinding.Kind;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CablingCheckTest {
    private static final long SPEED = 400_000_000_000L;
    private static final List<Cable> PLAN =
            List.of(cable("a|1", "x|1"), cable("a|2", "y|1"), cable("b|1", "x|2"), cable("b|2", "y|2"));

    @Test
    void twoExchangedPlugsAreOneFinding() {
        CablingCheck.Outcome outcome = check(cable("a|1", "x|2"), PLAN.get(1), cable("b|1", "x|1"), PLAN.get(3));

        assertThat(outcome.findings())
                .containsExactly(new CablingFinding(
                        Kind.SWAPPED, "a|1", "x|1", "leads to x|2; exchange the plugs in x|2 and x|1"));
        assertThat(outcome.correct()).isEqualTo(2);
    }

    @Test
    void optionalCablesDoNotVouchForAnInventoryOfAnotherSite() {
        List<PlannedCable> listed = List.of(
                listed(cable("m|1", "n|1"), PlannedCable.Listing.INVENTORY),
                listed(PLAN.get(0), PlannedCable.Listing.OPTIONAL));

        CablingCheck.Outcome outcome = CablingCheck.check(listed, seen(PLAN));

        assertThat(outcome.planned()).isZero();
        assertThat(outcome.outside()).isEqualTo(1);
    }

    @Test
    void aCableToTheWrongElementAlsoMakesPairsUneven() {
        CablingCheck.Outcome outcome = check(cable("a|1", "y|9"), PLAN.get(1), PLAN.get(2), PLAN.get(3));

        assertThat(outcome.findings())
                .extracting(finding -> finding.kind() + " " + finding.subject() + " " + finding.peer())
                .containsExactly("WRONG_PEER a|1 x|1", "UNEVEN a x", "UNEVEN a y");
    }

    @Test
    void aSlowCableAndAnExtraOneAreFound() {
        Cable slow = new Cable(PLAN.get(0).a(), PLAN.get(0).b(), SPEED / 2);

        assertThat(check(slow, PLAN.get(1), PLAN.get(2), PLAN.get(3), cable("b|9", "y|9"))
                        .findings())
                .extracting(CablingFinding::kind)
                .containsExactly(Kind.WRONG_SPEED, Kind.UNPLANNED, Kind.UNEVEN);
    }

    @Test
    void theStalePeerOfADownLinkProvesNothing() {
        SeenWiring seen = seen(PLAN.subList(1, 4));
        seen.add(PLAN.get(0).a(), State.DOWN, Endpoint.parse("y|7"), SPEED);

        assertThat(check(PLAN, seen).findings())
                .extracting(CablingFinding::kind)
                .containsExactly(Kind.MISSING, Kind.UNEVEN);
    }

    @Test
    void thePlanMaySpellNamesOtherwiseAndListACableInBothSpellings() {
        SeenWiring seen = new SeenWiring();
        seen.add(Endpoint.parse("leaf|Eth1/1"), State.UP, Endpoint.parse("spine.example.net|Ethernet7"), SPEED);
        Cable planned = cable("LEAF.example.net|Ethernet1/1", "spine|Et7");
        Cable again = cable("spine.example.net|Ethernet7", "leaf|Eth1/1");

        assertThat(check(List.of(planned, again), seen)).isEqualTo(new CablingCheck.Outcome(1, 1, 0, List.of()));
        assertThat(check(List.of(planned, new Cable(again.a(), again.b(), SPEED / 4)), seen)
                        .findings())
                .extracting(CablingFinding::kind)
                .containsExactly(Kind.WRONG_SPEED);
    }

    @Test
    void aPeerThatIsOnlyAnIndexOrAMacIsNeitherRightNorWrong() {
        SeenWiring seen = new SeenWiring();
        seen.add(Endpoint.parse("leaf|et1"), State.UP, Endpoint.parse("spine|506"), SPEED);
        seen.add(Endpoint.parse("leaf|et2"), State.UP, Endpoint.parse("02:00:00:00:00:01|et1"), SPEED);

        assertThat(check(List.of(cable("leaf|et1", "spine|et1"), cable("leaf|et2", "other|et1")), seen)
                        .findings())
                .extracting(CablingFinding::kind)
                .containsExactly(Kind.UNSEEN, Kind.UNSEEN);
    }

    @Test
    void endsThatDisagreeOnTheirSpeedAreNotCorrect() {
        SeenWiring seen = new SeenWiring();
        seen.add(PLAN.get(0).a(), State.UP, PLAN.get(0).b(), SPEED);
        seen.add(PLAN.get(0).b(), State.UP, PLAN.get(0).a(), 2 * SPEED);

        assertThat(check(PLAN.subList(0, 1), seen).findings())
                .singleElement()
                .matches(finding -> finding.detail().contains("400.0 Gb/s and 800.0 Gb/s"));
    }

    @Test
    void unseenIsNotCorrect() {
        SeenWiring seen = new SeenWiring();
        seen.add(PLAN.get(0).a(), State.UP, PLAN.get(0).b(), SPEED);
        seen.add(PLAN.get(1).a(), State.UP, null, SPEED);

        CablingCheck.Outcome outcome = check(PLAN, seen);

        assertThat(outcome.correct()).isEqualTo(1);
        assertThat(outcome.findings())
                .extracting(CablingFinding::kind)
                .containsExactly(Kind.UNSEEN, Kind.UNSEEN, Kind.UNSEEN);
    }

    @Test
    void aRealChassisMatchesItsOwnDraftAndASwapInItIsFound(@TempDir Path folder) throws IOException {
        List<Cable> chassis = aristaChassis();
        Set<String> leaves = chassis.stream().map(cable -> cable.a().device()).collect(Collectors.toSet());
        try (Writer out = Files.newBufferedWriter(folder.resolve("plan.csv"))) {
            CablingPlan.write(seen(chassis).cables(leaves), out);
        }
        List<Cable> plan = CablingPlan.read(folder.resolve("plan.csv")).stream()
                .map(PlannedCable::cable)
                .toList();
        assertThat(plan).hasSize(896).containsExactlyInAnyOrderElementsOf(chassis);
        assertThat(check(plan, seen(chassis))).isEqualTo(new CablingCheck.Outcome(896, 896, 0, List.of()));

        Cable first = chassis.get(0);
        Cable second = chassis.get(500);
        chassis.set(0, new Cable(first.a(), second.b(), SPEED));
        chassis.set(500, new Cable(second.a(), first.b(), SPEED));

        assertThat(check(plan, seen(chassis)).findings())
                .filteredOn(finding -> finding.kind() != Kind.UNEVEN)
                .singleElement()
                .matches(finding -> finding.kind() == Kind.SWAPPED
                        && finding.subject().equals(first.a().toString()));
    }

    private static List<Cable> aristaChassis() {
        Path folder = Path.of(System.getProperty("shared.dir", ""), "captures", "wiring");
        assumeTrue(Files.isDirectory(folder), "the wiring capture is not at " + folder);
        List<Cable> cables = new ArrayList<>();
        for (int card = 3; card <= 10; card++) {
            YamlSection links = YamlFile.read(
                            folder.resolve("Arista-7800R3-48CQ2-C48_Arista-7808R3A-FM_LC" + card + ".yaml"))
                    .section("asic0");
            for (String link : links.keys()) {
                YamlSection peer = links.section(link);
                cables.add(cable(
                        "lc" + card + "/asic0|" + link,
                        "fc" + peer.text("peer slot") + "/asic" + peer.text("peer asic") + "|" + peer.text("peer lk")));
            }
        }
        return cables;
    }

    private static CablingCheck.Outcome check(List<Cable> plan, SeenWiring seen) {
        return CablingCheck.check(plan.stream().map(PlannedCable::of).toList(), seen);
    }

    private static CablingCheck.Outcome check(Cable... live) {
        return check(PLAN, seen(List.of(live)));
    }

    private static PlannedCable listed(Cable cable, PlannedCable.Listing listing) {
        return new PlannedCable(PlannedCable.End.of(cable.a()), PlannedCable.End.of(cable.b()), 0, "", listing);
    }

    private static SeenWiring seen(List<Cable> live) {
        SeenWiring seen = new SeenWiring();
        for (Cable cable : live) {
            seen.add(cable.a(), State.UP, cable.b(), (double) cable.speedBps());
            seen.add(cable.b(), State.UP, cable.a(), (double) cable.speedBps());
        }
        return seen;
    }

    private static Cable cable(String a, String b) {
        return new Cable(Endpoint.parse(a), Endpoint.parse(b), SPEED);
    }
}
