package io.fabrictwin.collectors.snmp;

import static io.fabrictwin.collectors.snmp.ScriptedAgent.IF;
import static io.fabrictwin.collectors.snmp.ScriptedAgent.IFX;
import static io.fabrictwin.collectors.snmp.ScriptedAgent.UPTIME;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.collectors.session.Address;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.formats.yaml.YamlFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.snmp4j.PDU;
import org.snmp4j.smi.Counter32;
import org.snmp4j.smi.Counter64;
import org.snmp4j.smi.Gauge32;
import org.snmp4j.smi.Integer32;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.OctetString;
import org.snmp4j.smi.TimeTicks;

/** Polls a real socket, ten seconds apart by a clock of the test's own. */
class PollerTest {
    private static final String ENTITY = "1.3.6.1.2.1.47.1.1.1.1.";
    private static final String SENSOR = "1.3.6.1.2.1.99.1.1.1.";
    private static final String LLDP = "1.0.8802.1.1.2.1.";

    private final ScriptedAgent agent = new ScriptedAgent();
    private final List<String> problems = new ArrayList<>();
    private final Tally tally = new Tally();
    private long nowNs = 1_790_000_000_000_000_000L;
    private SnmpSettings settings = settings("");
    private Poller poller = poller();

    PollerTest() throws IOException {}

    @AfterEach
    void stopAgent() throws IOException {
        agent.close();
    }

    @Test
    void opticsAreFoundAsEosAndSonicNameThemAndReadOnceAMinute() throws IOException {
        agent.port(1, "Ethernet49/1", 0).port(2, "etp2", 0);
        entity(10, 0, "Xcvr for Ethernet49").set(ENTITY + "11.10", "XQ12 ");
        entity(11, 10, "Lane 2 for Xcvr for Ethernet49");
        sensor(12, 11, "DOM RX Power Sensor for Ethernet49/3", 6, 4, 5000)
                .set("1.3.6.1.4.1.30065.3.12.1.1.1.1.12", new Integer32(1000))
                .set("1.3.6.1.4.1.30065.3.12.1.1.1.3.12", new Integer32(1_000_000_000));
        entity(20, 0, "QSFP28 or later for etp2");
        sensor(21, 20, "DOM TX Bias Sensor for etp2/4", 5, 3, 6750);
        sensor(22, 20, "DOM TX Power Sensor for etp2/4", 6, 4, 0);
        entity(30, 0, "PowerSupply1");
        sensor(31, 30, "Input current sensor", 5, 0, 9000);

        assertThat(poll().entrySet().stream().filter(value -> value.getKey().startsWith("optic")))
                .containsOnly(
                        Map.entry("optic Ethernet49/1 serial", "XQ12"),
                        Map.entry("optic Ethernet49/1|2 rx_power_dbm", "-3.0103"),
                        Map.entry("optic Ethernet49/1|2 rx_power_low_dbm", "-10"),
                        Map.entry("optic etp2|4 bias_ma", "6.75"),
                        Map.entry("optic etp2|4 tx_power_dbm", "-40"));
        assertThat(poll()).doesNotContainKey("optic etp2|4 bias_ma");
        nowNs += Duration.ofMinutes(1).toNanos();
        assertThat(poll()).containsKey("optic etp2|4 bias_ma");
    }

    private ScriptedAgent entity(int index, int parent, String description) {
        return agent.set(ENTITY + "2." + index, description).set(ENTITY + "4." + index, new Integer32(parent));
    }

    private ScriptedAgent sensor(int index, int parent, String description, int type, int precision, int thousandths) {
        return entity(index, parent, description)
                .set(SENSOR + "1." + index, new Integer32(type))
                .set(SENSOR + "2." + index, new Integer32(8))
                .set(SENSOR + "3." + index, new Integer32(precision))
                .set(SENSOR + "4." + index, new Integer32(thousandths));
    }

    @Test
    void countersKeepAllSixtyFourBits() throws IOException {
        agent.port(1, "et1", Long.parseUnsignedLong("18446744073708309388")).port(2, "et2", (1L << 53) + 1);

        assertThat(poll())
                .containsEntry("port et1 in_bytes", "18446744073708309388")
                .containsEntry("port et2 out_bytes", "9007199254740993")
                .containsEntry("port et1 speed_bps", "800000000000")
                .containsEntry("port et1 up", "1")
                .containsEntry("device uptime_s", "1000000");
        assertThat(problems).isEmpty();
    }

    @Test
    void wideCountersArePreferredAndNarrowOnesAreNotAskedForAgain() throws IOException {
        agent.port(1, "et1", 5_000_000_000L).set(IF + "10.1", new Counter32(7));
        assertThat(poll()).containsEntry("port et1 in_bytes", "5000000000");

        agent.requests.clear();
        agent.values.remove(new OID(IFX + "6.1"));

        assertThat(poll()).doesNotContainKey("port et1 in_bytes");
        assertThat(agent.requests.toString()).doesNotContain(IF + "10");
    }

    @Test
    void narrowOctetsAreRefusedWhereTheyCanLapBetweenPolls() throws IOException {
        narrowPort(4_294_967_295L, 123);

        assertThat(poll())
                .containsEntry("port old1 up", "1")
                .doesNotContainKeys("port old1 in_bytes", "port old1 speed_bps");
        assertThat(problems).singleElement().asString().contains("32 bits", "'old1'");
    }

    @Test
    void narrowOctetsOfASlowPortAreCarriedPastAWrapButNotPastAClearOrALongGap() throws IOException {
        narrowPort(100_000_000, 4_294_967_000L);
        poll();
        narrowPort(100_000_000, 704);
        assertThat(poll()).containsEntry("port old1 in_bytes", "4294968000");

        narrowPort(100_000_000, 5);
        assertThat(poll()).containsEntry("port old1 in_bytes", "5");

        nowNs += Duration.ofMinutes(10).toNanos();
        narrowPort(100_000_000, 900);
        assertThat(poll()).containsEntry("port old1 in_bytes", "0");
    }

    @Test
    void portsKeepTheirNamesWhenARebootRenumbersThem() throws IOException {
        agent.port(1, "et1", 100).port(2, "et2", 200);
        poll();

        agent.port(1, "et2", 2).port(2, "et1", 1).set(UPTIME, new TimeTicks(500));

        assertThat(poll())
                .containsEntry("port et1 in_bytes", "1")
                .containsEntry("port et2 in_bytes", "2")
                .containsEntry("device uptime_s", "5");
    }

    @Test
    void aChangedTableIsReadAgainAndWhatLeftItIsGone() throws IOException {
        agent.port(1, "et1", 100).set("1.3.6.1.2.1.31.1.5.0", new TimeTicks(1));
        poll();

        agent.port(1, "et1/1", 7).set("1.3.6.1.2.1.31.1.5.0", new TimeTicks(9));

        assertThat(poll())
                .containsEntry("port et1", "gone")
                .containsEntry("port et1/1 in_bytes", "7")
                .doesNotContainKey("port et1 in_bytes");
    }

    @Test
    void aNameAtTwoIndexesIsReadWhereItIsUpAndReported() throws IOException {
        agent.port(3, "et1", 30).port(9, "et1", 90).set(IF + "8.9", new Integer32(2));

        assertThat(poll()).containsEntry("port et1 in_bytes", "30");
        assertThat(problems).singleElement().asString().contains("'et1'", "ifIndex 3 and 9");
    }

    @Test
    void aColumnThatGoesBackwardsIsStoppedAndTheRestIsKept() throws IOException {
        agent.ports(5).jumps.put(new OID(IFX + "6.3"), new OID(IFX + "6.1"));

        assertThat(poll())
                .containsKeys("port et3 in_bytes", "port et5 out_bytes", "port et5 up")
                .doesNotContainKey("port et4 in_bytes");
        assertThat(problems).singleElement().asString().contains("only a part", "backwards");
    }

    @Test
    void theTolerantWalkFollowsDisorderButNotACircle() throws IOException {
        configure("allow-nonincreasing-oids: true");
        agent.ports(3);
        agent.jumps.put(new OID(IFX + "6"), new OID(IFX + "6.3"));
        agent.jumps.put(new OID(IFX + "6.3"), new OID(IFX + "6.1"));

        assertThat(poll()).containsKeys("port et1 in_bytes", "port et2 in_bytes", "port et3 in_bytes");
        assertThat(problems).singleElement().asString().contains("circle");
    }

    @Test
    void aWalkStopsAtItsRowLimit() throws IOException {
        configure("max-rows: 10");
        agent.ports(30);

        assertThat(poll()).containsKey("port et10 in_bytes").doesNotContainKey("port et11 in_bytes");
        assertThat(problems).isNotEmpty().allMatch(problem -> problem.contains("max-rows"));
    }

    @Test
    void aWalkStopsAtItsDeadline() throws IOException {
        agent.ports(30);
        Walker walker = new Walker(settings, () -> nowNs += Walker.DEADLINE_NS / 2);

        try (AgentClient client = AgentClient.open(Address.parse(agent.address(), 0), settings)) {
            assertThat(walker.walk(client, List.of(new OID(IFX + "6")))
                            .columns()
                            .values())
                    .singleElement()
                    .satisfies(column -> assertThat(column.problem()).contains("120 s"));
        }
    }

    @Test
    void requestsAreHalvedOnTooBigAndStaySmall() throws IOException {
        agent.ports(20).tooBigAbove = 7;
        assertThat(poll()).containsEntry("port et20 out_bytes", "20000");

        agent.requests.clear();
        poll();

        assertThat(agent.requests)
                .filteredOn(request -> request.getType() == PDU.GETBULK)
                .isNotEmpty()
                .allMatch(request -> request.size() * request.getMaxRepetitions() <= 7);
    }

    @Test
    void aShortAnswerIsNotTheEnd() throws IOException {
        agent.ports(20).truncateTo = 3;

        assertThat(poll().keySet())
                .filteredOn(series -> series.endsWith("_bytes"))
                .hasSize(40);
    }

    @Test
    void anAnswerFromAnotherSocketCounts() throws IOException {
        agent.ports(1).answerFromAnotherSocket = true;

        assertThat(poll()).containsEntry("port et1 in_bytes", "1000");
    }

    @Test
    void aValueOfTheWrongTypeCostsOnlyItself() throws IOException {
        agent.ports(2).set(IFX + "6.1", "n/a");

        assertThat(poll())
                .doesNotContainKey("port et1 in_bytes")
                .containsKeys("port et1 out_bytes", "port et2 in_bytes");
        assertThat(tally.badExamples()).singleElement().asString().contains(IFX + "6.1");
    }

    @Test
    void neitherAWrapOfUptimeNorARestartOfTheAgentAloneIsAReboot() throws IOException {
        agent.ports(1).set(UPTIME, new TimeTicks(4_294_967_000L));
        poll();
        agent.set(UPTIME, new TimeTicks(704));
        assertThat(poll()).containsEntry("device uptime_s", "42949680");

        configure("");
        agent.set("1.3.6.1.2.1.25.1.1.0", new TimeTicks(9_000_000));
        assertThat(poll()).containsEntry("device uptime_s", "90000");
    }

    @Test
    void lldpNamesTheFarEndOfEachLink() throws IOException {
        configure("links: 'up.*'\nrole: leaf");
        agent.port(101, "up1", 0).port(102, "up2", 0).port(103, "up3", 0).port(1, "et1", 0);
        agent.set(LLDP + "3.7.1.3.1", "up1").set(LLDP + "3.7.1.3.3", "up3");
        agent.set(LLDP + "3.7.1.3.2", new OctetString(new byte[6])).set(LLDP + "3.7.1.4.2", "up2");
        neighbour("0.1.1", 5, "Ethernet7", "spine1");
        neighbour("0.2.1", 3, "a-mac", "spine2").set(LLDP + "4.1.1.8.0.2.1", "Ethernet8");
        neighbour("0.3.1", 5, "Ethernet1", "spine3");
        neighbour("0.3.2", 5, "Ethernet1", "spine4");

        assertThat(poll())
                .containsEntry("link up1 peer", "spine1|Ethernet7")
                .containsEntry("link up2 peer", "spine2|Ethernet8")
                .containsEntry("device role", "leaf")
                .containsKeys("link up3 up", "port et1 up")
                .doesNotContainKey("link up3 peer");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            7,  5, Ethernet1/1,         ''
            7,  5, Eth1/1.0,            ''
            7,  7, 501,                 to spine-a Ethernet1/2
            7,  7, 9501,                ''
            7,  1, uplink one,          ''
            7,  3, 02:00:00:00:00:01,   ''
            7,  3, 02:00:00:00:00:ff,   Ethernet1/1
            7,  7, port-id-7,           uplink one
            """)
    void lldpsOwnPortIsFoundHoweverItIsIdentified(int number, int subtype, String id, String description)
            throws IOException {
        agent.port(501, "Eth1/1", 0)
                .port(7, "Eth1/2", 0)
                .port(9501, "Eth1/1.0", 0)
                .set(IF + "3.9501", new Integer32(53));
        agent.set(IFX + "18.501", "uplink one").set(IF + "6.501", OctetString.fromHexString("02:00:00:00:00:01"));
        agent.set(LLDP + "3.7.1.2." + number, new Integer32(subtype))
                .set(LLDP + "3.7.1.3." + number, subtype == 3 ? OctetString.fromHexString(id) : new OctetString(id))
                .set(LLDP + "3.7.1.4." + number, description);
        neighbour("0." + number + ".1", 5, "Ethernet7", "spine-a");

        assertThat(poll())
                .containsEntry("link Eth1/1 peer", "spine-a|Ethernet7")
                .containsKey("port Eth1/2 up");
        assertThat(problems).isEmpty();
    }

    @Test
    void aNeighbourOnAPortThatMatchesNoInterfaceIsReported() throws IOException {
        agent.ports(1).set(LLDP + "3.7.1.3.1", "elsewhere");
        neighbour("0.1.1", 5, "Ethernet7", "spine-a");

        assertThat(poll()).containsKey("port et1 up");
        assertThat(problems).singleElement().asString().contains("'spine-a'", "matches no interface");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            link, spine-a, Ethernet7,         28, Arista Networks EOS version 4.33.1F
            link, spine-a, etp7,              28, SONiC Software Version: SONiC.202411 - Kernel: 6.1.0-22-2-amd64
            link, spine-a, 02:00:00:00:00:01, 08, ''
            link, spine-a, et-0/0/1,          '', ''
            port, gpu-1,   02:00:00:00:00:01, 28, Ubuntu 22.04.4 LTS Linux 5.15.0-105-generic #115-Ubuntu SMP x86_64
            port, gpu-1,   enp26s0np0,        28, ''
            port, gpu-1,   rail3,             01, ''
            port, '',      02:00:00:00:00:01, '', ''
            """)
    void withoutTheKeyLinksAnInterfaceThatHearsASwitchIsALink(
            String kind, String name, String port, String capabilities, String description) throws IOException {
        agent.ports(1);
        neighbour("0.1.1", 7, port, name)
                .set(LLDP + "4.1.1.10.0.1.1", description)
                .set(LLDP + "4.1.1.12.0.1.1", new OctetString(HexFormat.of().parseHex(capabilities)));

        assertThat(poll()).containsKey(kind + " et1 up");
    }

    @Test
    void anInterfaceBecomesALinkSoonAfterItComesUpAndStaysOneWhileItIsDown() throws IOException {
        agent.ports(1).set(IF + "8.1", new Integer32(2));
        assertThat(poll()).containsEntry("port et1 up", "0");
        neighbour("0.1.1", 5, "Ethernet7", "spine-a").set(IF + "8.1", new Integer32(1));
        poll();

        nowNs += Duration.ofSeconds(30).toNanos();
        assertThat(poll()).containsEntry("port et1", "gone").containsEntry("link et1 peer", "spine-a|Ethernet7");
        agent.set(IF + "8.1", new Integer32(2))
                .values
                .keySet()
                .removeIf(oid -> oid.toString().startsWith(LLDP));
        poller.distrustNames();
        assertThat(poll()).containsEntry("link et1 up", "0");
    }

    @Test
    void aPortThatWasShutIsNotEnabledAndAManagementPortIsLeftOut() throws IOException {
        agent.ports(2)
                .port(999001, "Management1", 0)
                .set(IF + "7.1", new Integer32(1))
                .set(IF + "7.2", new Integer32(2));

        assertThat(poll())
                .containsEntry("port et1 enabled", "1")
                .containsEntry("port et2 enabled", "0")
                .doesNotContainKey("port Management1 up");
    }

    @Test
    void sonicsInternalPortsAreLeftOutWhateverTheirAliases() throws IOException {
        configure("profile: sonic");
        agent.port(1, "Ethernet1/1", 0)
                .port(9001, "Eth-BP", 0)
                .port(10000, "eth0", 0)
                .port(11000, "Recirc0/1", 0)
                .port(12000, "Rec0", 0);

        assertThat(poll().keySet()).filteredOn(series -> series.endsWith(" up")).containsExactly("port Ethernet1/1 up");
    }

    @Test
    void sonicIsKnownByItsDescriptionAndItsPrioritiesAreSummed() throws IOException {
        agent.ports(1).set("1.3.6.1.2.1.1.1.0", "SONiC Software Version: 202411");
        agent.set("1.3.6.1.4.1.9.9.813.1.2.1.3.1.3", new Counter64(40))
                .set("1.3.6.1.4.1.9.9.813.1.2.1.3.1.4", new Counter64(2));

        assertThat(poll()).containsEntry("port et1 pfc_in_frames", "42");
        assertThat(poller.profileName()).isEqualTo("sonic");

        agent.jumps.put(new OID("1.3.6.1.4.1.9.9.813.1.2.1.3.1.3"), new OID("1.3.6.1.4.1.9.9.813.1.2.1.3.1.3"));
        assertThat(poll()).as("half a sum is no reading").doesNotContainKey("port et1 pfc_in_frames");
    }

    @Test
    void sonicsQueueDropsAreToldFromItsOtherQueueCounters() throws IOException {
        configure("profile: sonic");
        agent.ports(1);
        for (int queue = 1; queue <= 2; queue++) {
            for (int counter = 1; counter <= 8; counter++) {
                agent.set("1.3.6.1.4.1.9.9.580.1.5.5.1.4.1.2." + queue + "." + counter, new Counter64(1L << counter));
            }
        }

        assertThat(poll())
                .containsEntry("port et1 dropped_packets", "" + 2 * (32 + 128))
                .containsEntry("port et1 dropped_bytes", "" + 2 * (64 + 256));
    }

    @Test
    void aUsersProfileAddsColumnsAndReplacesThoseThatItInherits(@TempDir Path folder) throws IOException {
        Path profile = Files.writeString(folder.resolve("ours.yaml"), """
                snmp:
                  extends: if-mib
                  links: 'up.*'
                  columns:
                    - {metric: in_bytes, oid: .1.3.6.1.4.1.32473.7.1, scale: 256}
                    - {metric: isolated, oid: 1.3.6.1.4.1.32473.7.2, true-when: [2, 3]}
                """);
        configure("profile: '" + profile + "'");
        agent.port(1, "up1", 5).port(2, "et2", 6);
        agent.set("1.3.6.1.4.1.32473.7.1.1", new Counter64(2)).set("1.3.6.1.4.1.32473.7.2.1", new Integer32(3));

        assertThat(poll())
                .containsEntry("link up1 in_bytes", "512")
                .containsEntry("link up1 isolated", "1")
                .containsEntry("port et2 in_bytes", "6");
    }

    private ScriptedAgent neighbour(String row, int subtype, String port, String system) {
        return agent.set(LLDP + "4.1.1.6." + row, new Integer32(subtype))
                .set(LLDP + "4.1.1.7." + row, port)
                .set(LLDP + "4.1.1.9." + row, system);
    }

    private void narrowPort(long speedBps, long octets) {
        agent.set(IF + "2.1", "old1")
                .set(IF + "5.1", new Gauge32(speedBps))
                .set(IF + "8.1", new Integer32(1))
                .set(IF + "10.1", new Counter32(octets));
    }

    private Map<String, String> poll() throws IOException {
        nowNs += 10_000_000_000L;
        try (AgentClient client = AgentClient.open(Address.parse(agent.address(), 0), settings)) {
            return Frames.values(poller.poll(client, false));
        }
    }

    private void configure(String yaml) {
        settings = settings(yaml);
        poller = poller();
    }

    private Poller poller() {
        return new Poller(
                settings, new Poller.Context("box", Duration.ofSeconds(10), () -> nowNs, tally, problems::add));
    }

    private static SnmpSettings settings(String yaml) {
        return SnmpSettings.DEFAULTS.overriddenBy(
                YamlFile.parse("test", "max-requests-per-second: 10000\ntimeout: 20s\n" + yaml));
    }
}
