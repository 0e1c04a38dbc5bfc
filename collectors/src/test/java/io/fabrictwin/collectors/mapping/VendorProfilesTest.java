package io.fabrictwin.collectors.mapping;

import static io.fabrictwin.collectors.mapping.Notes.SECOND;
import static io.fabrictwin.collectors.mapping.Notes.T0;
import static io.fabrictwin.collectors.mapping.Notes.inBytes;
import static io.fabrictwin.collectors.mapping.Notes.inTarget;
import static io.fabrictwin.collectors.mapping.Notes.json;
import static io.fabrictwin.collectors.mapping.Notes.note;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.wire.gnmi.CapabilityResponse;
import io.fabrictwin.schemas.wire.gnmi.ModelData;
import io.fabrictwin.schemas.wire.gnmi.Notification;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The inputs are written from the vendors' models. None is a capture. */
class VendorProfilesTest {

    @ParameterizedTest
    @CsvSource({
        "sonic-db, SONiC, sonic",
        "arista-intf-augments, Arista Networks, eos",
        "Cisco-IOS-XR-ofa-npu-stats-oper, Cisco Systems, iosxr",
        "urn:nokia.com:srlinux:chassis:interfaces:srl_nokia-interfaces, Nokia, srlinux",
        "dn-interfaces, DriveNets, drivenets",
        "junos-conf-root, Juniper, openconfig"
    })
    void aProfileIsPickedFromCapabilities(String model, String organization, String profile) {
        CapabilityResponse capabilities = CapabilityResponse.newBuilder()
                .addSupportedModels(ModelData.newBuilder().setName("openconfig-interfaces"))
                .addSupportedModels(ModelData.newBuilder().setName(model).setOrganization(organization))
                .build();
        assertThat(GnmiProfile.pick(capabilities).name()).isEqualTo(profile);
    }

    @Test
    void eachChipOfAnEosChassisIsADeviceWithItsPortsAndPeers() {
        String port = "/interfaces/interface[name=Ethernet3/1]";
        assertThat(new Mapped("eos")
                        .sample(
                                serdes("Jericho3/0", 4, "SERDES_ISOLATED", "Ramon1/0", 17),
                                serdes("Ramon1/0", 17, "SERDES_DOWN", "Jericho3/0", 4),
                                note(T0, port, "state/hardware-port", "Port3/1", "state/counters/in-octets", 8),
                                note(T0, port + "/ethernet/pfc/priorities", "priority[index=3]/state/in-frames", 5),
                                note(T0, port + "/ethernet/pfc/priorities", "priority[index=4]/state/in-frames", 6),
                                note(T0, "/components/component[name=Port3/1]", "state/parent", "Jericho3/0")))
                .containsEntry("box/Jericho3/0 link 4 peer", "box/Ramon1/0|17")
                .containsEntry("box/Jericho3/0 link 4 up", "1")
                .containsEntry("box/Jericho3/0 link 4 isolated", "1")
                .containsEntry("box/Jericho3/0 link 4 in_cells", "900")
                .containsEntry("box/Ramon1/0 link 17 up", "0")
                .containsEntry("box/Jericho3/0 port Ethernet3/1 in_bytes", "8")
                .containsEntry("box/Jericho3/0 port Ethernet3/1 pfc_in_frames", "11");
    }

    @Test
    void everyLanzRecordIsAPeakOfItsOwnQueue() {
        String record = "/arista/lanz/congestion-record/state";
        assertThat(new Mapped("eos")
                        .sample(
                                note(T0, record, "interface-id", "Ethernet1", "traffic-class", 3, "queue-length", 70),
                                note(T0, record, "interface-id", "Ethernet2", "traffic-class", 3, "queue-length", 90)))
                .isEqualTo(
                        Map.of("box voq box|Ethernet1|3 peak_bytes", "70", "box voq box|Ethernet2|3 peak_bytes", "90"));
    }

    @Test
    void iosXrGivesVoqsByPositionAndLinksWithTheirFarEnds() {
        String links = "Cisco-IOS-XR-dnx-driver-oper:/fia/nodes/node[node-name=%s]/rx-link-information/link-options/"
                + "link-option[option=topo]/rx-asic-instances/rx-asic-instance[instance=0]/rx-links/"
                + "rx-link[start-number=0][end-number=47][status-option=all]";
        String link = "{'rx-link':[{'link':%d,'oper-state':'oper-up','error-state':'link-error-none','flap-cnt':2,"
                + "'this-link':{'asic-id':{'rack-num':0,'slot-num':%d,'asic-instance':0}},"
                + "'far-end-link':{'asic-id':{'rack-num':0,'slot-num':%d,'asic-instance':0},'link-num':%d}}]}";
        assertThat(new Mapped("iosxr")
                        .sample(
                                note(T0, "", links.formatted("0/1/CPU0"), json(link.formatted(5, 1, 21, 40))),
                                note(T0, "", links.formatted("0/FC0"), json(link.formatted(40, 21, 1, 5))),
                                note(
                                        T0,
                                        "/fia/nodes/node[node-name=0/1/CPU0]/asic-statistics/statistics-asic-instances/"
                                                + "statistics-asic-instance[instance=0]/fmac-statistics/fmac-links/"
                                                + "fmac-link[link=5]/fmac-asic[asic=0]",
                                        "aggr-stats",
                                        json("{'link-counters':{'rx-data-cell-counter':'77'}}")),
                                note(
                                        T0,
                                        "/ofa/stats/nodes/node[node-name=0/1/CPU0]/npu-numbers/npu-number[npu-id=0]",
                                        "display/interface-handles/interface-handle[interface-handle=264]",
                                        json("{'voq-stat':[{'received-bytes':'1'},{'received-bytes':'2'}]}"))))
                .containsEntry("box/0/1/CPU0/0 link 5 peer", "box/0/FC0/0|40")
                .containsEntry("box/0/1/CPU0/0 link 5 in_cells", "77")
                .containsEntry("box/0/FC0/0 link 40 flaps", "2")
                .containsEntry("box/0/1/CPU0/0 voq box|handle-264|1 out_bytes", "2");
    }

    @Test
    void srLinuxAddsUpAVoqsSlotsAndDropProbabilities() {
        String slot = "{'slot':%d,'low-drop-probability':{'transmitted-octets':'10'},"
                + "'high-drop-probability':{'transmitted-octets':'1'}}";
        assertThat(new Mapped("srlinux")
                        .sample(
                                note(
                                        T0,
                                        "",
                                        "/srl_nokia-interfaces:interface[name=ethernet-1/1]",
                                        json("{'oper-state':'up','ethernet':{'port-speed':'400G'}}")),
                                note(
                                        T0,
                                        "/qos/interfaces/interface[interface-id=ethernet-1/1]/output/queues",
                                        "queue[queue-name=unicast-0]/queue-statistics/aggregate-statistics",
                                        json("{'virtual-output-queue':[" + slot.formatted(1) + "," + slot.formatted(2)
                                                + "]}"))))
                .isEqualTo(Map.of(
                        "box port ethernet-1/1 up", "1",
                        "box port ethernet-1/1 speed_bps", "400000000000",
                        "box voq box|ethernet-1/1|unicast-0 out_bytes", "22"));
    }

    @Test
    void driveNetsPortsAndFabricLinksAreToldByTheirNames() {
        assertThat(new Mapped("drivenets")
                        .sample(Stream.of("ge400-0/0/1", "fab-ncp400-0/0/1", "bundle-12", "ctrl-ncp-0/0")
                                .map(name -> inBytes(T0, name, 1))
                                .toArray(Notification[]::new)))
                .containsOnlyKeys("box port ge400-0/0/1 in_bytes", "box link fab-ncp400-0/0/1 in_bytes");
    }

    @Test
    void sonicPeersAreNamedBySwitchIdOnceTheyAreKnown() {
        Directory directory = new Directory();
        Mapped card = new Mapped("lc1", "sonic", MappingOptions.DEFAULT, directory);
        Mapped supervisor = new Mapped("sup", "sonic", MappingOptions.DEFAULT, directory);
        Notification ports = inTarget(
                "STATE_DB",
                note(
                        T0,
                        "",
                        "/FABRIC_PORT_TABLE",
                        json("{'PORT1':{'STATUS':'up','REMOTE_MOD':'302','REMOTE_PORT':'9','AUTO_ISOLATED':'1'},"
                                + "'PORT2':{'STATUS':'up','REMOTE_MOD':'400','REMOTE_PORT':'3'}}")));
        assertThat(card.sample(ports))
                .doesNotContainKey("lc1 link PORT1 peer")
                .containsEntry("lc1 link PORT1 isolated", "1")
                .containsEntry("lc1 link PORT2 isolated", "0");

        supervisor.sample(metadata("asic0", 300), metadata("asic1", 302));
        assertThat(card.sample(ports))
                .containsEntry("lc1 link PORT1 peer", "sup/asic1|PORT9")
                .doesNotContainKey("lc1 link PORT2 peer");
        assertThat(card.sampleAt(T0 + 60 * SECOND, ports)).containsEntry("lc1 link PORT2 peer", "switch-400|PORT3");

        card.sample(inTarget("STATE_DB", note(T0, "", "/FABRIC_PORT_TABLE", json("{'PORT2':{}}"))));
        assertThat(card.seen.gone()).containsExactly("PORT2");
    }

    @ParameterizedTest
    @CsvSource({
        "1000, 10000, 0",
        "4000, 10000, 0",
        "1000, 10080, 0",
        "3000, 9950, 0",
        "1000, 12000, 10",
        "1000, 5000, 10"
    })
    void sonicsSlowCountersShowNoStaircase(long sampleMs, long refreshMs, int settling) {
        Mapped box = new Mapped("sonic");
        box.sample(note(T0, "", "/COUNTERS_FABRIC_PORT_NAME_MAP", json("{'PORT0':'oid:0x1'}")));
        for (long ms = 3_700; ms < 3_000_000; ms += sampleMs) {
            // A thousand bytes a second, but for a pause in the middle.
            long refreshedMs = ms / refreshMs * refreshMs;
            long bytes = Math.min(refreshedMs, 100 * refreshMs) + Math.max(0, refreshedMs - 110 * refreshMs);
            box.mapper.notification(
                    note(T0 + ms * 1_000_000, "/COUNTERS", "oid:0x1/SAI_PORT_STAT_IF_IN_OCTETS", "" + bytes), T0);
            box.mapper.flush();
        }
        List<Seen.Value> series = box.seen.series("box link PORT0 in_bytes");
        List<Double> rates = IntStream.range(1, series.size())
                .mapToObj(i -> (Long.parseLong(series.get(i).text())
                                - Long.parseLong(series.get(i - 1).text()))
                        * 1e9
                        / (series.get(i).timeNs() - series.get(i - 1).timeNs()))
                .toList();
        assertThat(rates).filteredOn(rate -> rate == 0).hasSizeBetween(8, 11);
        assertThat(rates).filteredOn(rate -> rate != 0).hasSizeGreaterThan(200);
        assertThat(rates.subList(settling, rates.size()))
                .as("but for one report that may span the end of the pause")
                .filteredOn(rate -> rate != 0 && Math.abs(rate - 1000) > 30)
                .isIn(List.of(), List.of(500.0));
    }

    private static Notification metadata(String namespace, int switchId) {
        String fields = "{'hostname':'sup','switch_type':'fabric','switch_id':'" + switchId + "'}";
        return inTarget("CONFIG_DB/" + namespace, note(T0, "", "/DEVICE_METADATA/localhost", json(fields)));
    }

    private static Notification serdes(String chip, int id, String status, String peerChip, int peerId) {
        return note(
                T0,
                "/components/component[name=" + chip + "]/integrated-circuit/serdes-infos/serdes-info[serdes-id=" + id
                        + "]",
                "state",
                json("{'oper-status':'%s','rx-cells':'900','peer-chip-name':'%s','peer-serdes-id':'%d'}"
                        .formatted(status, peerChip, peerId)));
    }
}
