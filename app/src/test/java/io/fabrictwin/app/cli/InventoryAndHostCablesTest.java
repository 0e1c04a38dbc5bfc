package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.collectors.files.Recordings;
import io.fabrictwin.formats.csv.CablingPlan;
import io.fabrictwin.operations.cabling.CableAdviser;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.Twin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two leaves, each a rail of four hosts, with SONiC's names. The exports have the columns of NetBox 4.6. */
class InventoryAndHostCablesTest {
    private static final String EXPORT =
            "ID,Label,Termination A,Termination B,Status,Type,Device A,Device B,Rack A,Rack B,"
                    + "Location A,Location B,Site A,Site B,Profile,Tenant,Tenant Group,Color,Color Name,Bundle,Length,Description,Comments,Tags,Created,Last updated\n";

    @TempDir
    Path folder;

    private final Map<String, String> values = new LinkedHashMap<>();
    private final StringBuilder export = new StringBuilder(EXPORT);
    private int cables;

    @BeforeEach
    void cableTheFabricAsPlanned() {
        for (int rail = 0; rail < 2; rail++) {
            String leaf = "leaf" + rail;
            link(leaf + "/asic0", "PORT0", "spine/asic0", "PORT" + rail);
            export("F-" + rail, leaf + " (A00" + rail + ")", "PORT0 (Fab 1)", "spine", "PORT" + rail, "Connected");
            for (int host = 0; host < 4; host++) {
                String port = leaf + "/asic0,port,Ethernet" + 8 * host;
                values.put(port + ",up", "1");
                values.put(port + ",faceplate", "etp" + (host + 1));
                values.put(port + ",peer", "gpu" + host + ".example.net|rail" + rail);
                export("H-" + host + rail, "gpu" + host, "rail" + rail, leaf, "etp" + (host + 1), "Connected");
            }
        }
    }

    @Test
    void aWholeSitesExportChecksTheFabricsCablesAndCountsTheRest() throws IOException {
        export("", "leaf0", "eth0", "oob-1", "ge-0/0/1", "Connected");
        export("", "leaf0", "PSU1", "pdu-1", "Outlet 3", "Connected");
        export("", "gpu0", "bmc", "oob-1", "ge-0/0/2", "Connected");
        export("", "pdu-1", "Input", "", "Feed A", "Connected");
        export("", "leaf0", "etp9", "gpu9", "rail0", "Planned");

        Ran ran = check(export.toString());

        assertThat(ran.out()).startsWith("Cabled as planned: 10 of 10").contains("Not checked: 3 cables");
        assertThat(ran.status()).isZero();
    }

    @Test
    void aSwappedRailIsOneFindingWithItsRackAndFaceplateEvenWhereLldpGivesMacs() throws IOException {
        values.put("gpu2,nic,rail0,aliases", "02:00:00:00:02:00");
        values.put("gpu2,nic,rail1,aliases", "02:00:00:00:02:01");
        values.put("leaf0/asic0,port,Ethernet16,peer", "gpu2.example.net|0200.0000.0201");
        values.put("leaf1/asic0,port,Ethernet16,peer", "gpu2.example.net|0200.0000.0200");

        assertThat(check(export.toString()).out().lines())
                .hasSize(4)
                .last()
                .asString()
                .startsWith("swapped")
                .contains(
                        "leaf0 port etp3 (rack R-leaf0)",
                        "exchange the plugs in gpu2.example.net|rail1 and gpu2.example.net|rail0");
        assertThat(Ran.command("cabling", "--draft", samples()).err())
                .contains("2 host cables may be on the wrong rail: leaf0/asic0|Ethernet16");
    }

    @Test
    void theStoreNamesADimOpticAndASwappedRailAsTheFloorDoes() throws IOException {
        values.put("leaf0/asic0,port,Ethernet16,peer", "gpu2.example.net|rail1");
        values.put("leaf1/asic0,port,Ethernet16,peer", "gpu2.example.net|rail0");
        values.putAll(Map.of(
                "leaf1/asic0,optic,PORT0|3,rx_power_dbm", "-11.2",
                "leaf1/asic0,optic,PORT0,rx_power_low_dbm", "-8",
                "spine/asic0,optic,PORT1|3,tx_power_dbm", "-9.5",
                "spine/asic0,optic,PORT1,tx_power_low_dbm", "-4",
                "spine/asic0,optic,PORT1,serial", "XY12"));
        Path plan = Files.writeString(folder.resolve("plan.csv"), export);
        Scope scope = SharedStore.newScope();

        BatchWriter writer = SharedStore.store().writer();
        Twin twin = new Twin(
                scope,
                new FabricSettings(Transport.SCHEDULED, null, null, CablingPlan.read(plan)),
                results -> writer.addResults(results.toByteArray()));
        try (TelemetrySource source = Recordings.open(List.of(samples(6)))) {
            for (Telemetry next = source.next(); next != null; next = source.next()) {
                writer.add(scope, next);
                twin.accept(next);
            }
        }
        writer.flush();
        String cable = "cable F-1, from leaf1 port Fab 1 (rack R-leaf1) to spine/asic0|PORT1 (rack R-spine)";
        String repair = "Swap the optic in spine/asic0|PORT1 (rack R-spine)";
        String end = "2026-09-21T14:14:20Z";

        Ran links = Ran.on(scope, "links", "--plan", plan, "--to", end);

        assertThat(links.out())
                .startsWith("Replace first: " + cable)
                .contains(repair, "the optic XY12 in spine/asic0|PORT1 sends -9.5 dBm");
        assertThat(Ran.on(scope, "cabling", "--plan", plan, "--at", end).out()).contains("8 of 10", "swapped");
        CableAdviser adviser = new CableAdviser(SharedStore.store().run(scope), CablingPlan.read(plan));
        List<Incident> incidents = SharedStore.store().run(scope).incidents(TimeRange.ALL);
        assertThat(incidents)
                .extracting(Incident::getKind)
                .containsExactlyInAnyOrder(IncidentKind.OPTIC_DEGRADED, IncidentKind.MISCABLED);
        assertThat(incidents)
                .extracting(incident -> adviser.advise(incident).where())
                .contains(cable);
        Ran listed = Ran.on(scope, "incidents", "--to", end, "--json");

        assertThat(listed.json().findValuesAsText("repair"))
                .anyMatch(text -> text.startsWith("Swap the optic in spine/asic0|PORT1"));
        assertThat(listed.json().findValuesAsText("faceplate")).contains("etp3");
    }

    @Test
    void aMapOfHostsIsAPlanThatSaysNothingOfFabricLinks() throws IOException {
        String map = "host,device,port,nic\ngpu0,leaf0,Ethernet0,mlx5_0 rail0\ngpu1,leaf0,Ethernet8,\n";

        assertThat(check(map).out()).startsWith("Cabled as planned: 2 of 2");
        assertThat(kinds(map + "gpu3,leaf0,Ethernet16,\n")).containsExactly("wrong_peer");
        assertThat(kinds(map + "gpu2,leaf0,Ethernet16,mlx5_0\n")).containsExactly("unseen");
    }

    @Test
    void whatAnExportCannotShowIsUnseenAndNeverWrong() throws IOException {
        export.setLength(EXPORT.length());
        export("", "leaf0", "PORT0", "panel-1", "1", "Connected");
        export("", "panel-2", "1", "spine", "PORT0", "Connected");
        export("", "leaf1", "Fabric1/1", "spine", "Fabric2/1", "Connected");

        assertThat(kinds(export.toString())).containsExactly("unseen", "unseen", "unseen");
    }

    @Test
    void connectionsImportsAndCablesWithSeveralTerminationsAreRead() throws IOException {
        export.setLength(EXPORT.length());
        export("", "gpu0", "\"rail0,spare (a,b)\"", "leaf0", "etp1", "Connected");
        export("", "\"gpu1,gpu2\"", "\"rail0,rail0\"", "leaf0", "etp2", "Connected");

        Ran several = check(export.toString());

        assertThat(several.out()).startsWith("Cabled as planned: 1 of 1");
        assertThat(several.err()).contains("an end on several devices: 1, such as on line 3");
        assertThat(check(
                                "Device;Interface;Connection;Reachable\nleaf0;PORT0;spine > PORT0;True\nspine;PORT0;leaf0 > PORT0 (Fab 1);True\nspine;PORT1;leaf1 > PORT0;True\n")
                        .out())
                .startsWith("Cabled as planned: 2 of 2");
        assertThat(
                        kinds(
                                "side_a_device,side_a_type,side_a_name,side_b_device,side_b_type,side_b_name\nleaf0,dcim.interface,etp1,gpu1,dcim.interface,rail0\n"))
                .containsExactly("wrong_peer");
        assertThat(check("ID,Label,Termination A,Termination B,Status,Type\n1,,a,b,Connected,\n")
                        .err())
                .contains("plan.csv:1:", "export All Data");
    }

    @Test
    void aFaceplateStandsForAllItsLanes() throws IOException {
        link("leaf0/asic0", "PORT0", "spine/asic0", "PORT7");
        link("leaf0/asic0", "PORT1", "spine/asic0", "PORT0");
        Stream.of(
                        "leaf0/asic0,link,PORT0",
                        "leaf0/asic0,link,PORT1",
                        "spine/asic0,link,PORT0",
                        "spine/asic0,link,PORT7")
                .forEach(lane -> values.put(lane + ",faceplate", "fab1"));
        export.setLength(EXPORT.length());
        export("", "leaf0", "fab1", "spine", "fab1", "Connected");
        export("", "leaf1", "PORT0", "spine", "PORT1", "Connected");

        assertThat(check(export.toString()).out()).startsWith("Cabled as planned: 3 of 3");
    }

    @Test
    void aDraftWarnsOnlyOfTheCablesThatItLeavesOut() throws IOException {
        values.put("leaf0/asic0,link,PORT0,up", "0");
        values.put("leaf1/asic0,port,Ethernet0,up", "0");

        Ran draft = Ran.command("cabling", "--draft", samples());

        assertThat(draft.out().lines().skip(1)).hasSize(9);
        assertThat(draft.err().lines())
                .containsExactly(
                        "warning: left out 1 cable that went down, such as the one in leaf1/asic0|Ethernet0",
                        "warning: kept 1 cable that only one end reports as up, such as the one in leaf0/asic0|PORT0");
        assertThat(check(draft.out()).out()).contains("8 of 9");
    }

    private void link(String a, String aName, String b, String bName) {
        values.put(a + ",link," + aName + ",up", "1");
        values.put(a + ",link," + aName + ",peer", b + "|" + bName);
        values.put(b + ",link," + bName + ",up", "1");
        values.put(b + ",link," + bName + ",peer", a + "|" + aName);
    }

    private void export(String label, String a, String aPort, String b, String bPort, String status) {
        export.append(String.join(
                        ",",
                        Integer.toString(++cables),
                        label,
                        aPort,
                        bPort,
                        status,
                        "",
                        a,
                        b,
                        "R-" + a.replaceAll("\\W.*", ""),
                        "R-" + b))
                .append(",,,DC1,DC1,,,,,,,3 m,,,,2026-01-05 10:00,2026-01-05 10:00\r\n");
    }

    private Path samples() throws IOException {
        return samples(1);
    }

    private Path samples(int count) throws IOException {
        StringBuilder table = new StringBuilder("time,device,kind,name,metric,value\n");
        for (int sample = 0; sample < count; sample++) {
            String time = Long.toString(1_790_000_000L + 10L * sample);
            values.forEach((series, value) ->
                    table.append(String.join(",", time, series, value)).append('\n'));
        }
        return Files.writeString(folder.resolve("samples.csv"), table);
    }

    private Ran check(String plan) throws IOException {
        return Ran.command(
                "cabling", "--check", "--plan", Files.writeString(folder.resolve("plan.csv"), plan), samples());
    }

    private List<String> kinds(String plan) throws IOException {
        return Ran.command(
                        "cabling", "--json", "--plan", Files.writeString(folder.resolve("plan.csv"), plan), samples())
                .json()
                .findValuesAsText("kind");
    }
}
