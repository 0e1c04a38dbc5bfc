package io.fabrictwin.collectors.gnmi.decode;

import static io.fabrictwin.collectors.gnmi.decode.Notes.SECOND;
import static io.fabrictwin.collectors.gnmi.decode.Notes.T0;
import static io.fabrictwin.collectors.gnmi.decode.Notes.inBytes;
import static io.fabrictwin.collectors.gnmi.decode.Notes.inTarget;
import static io.fabrictwin.collectors.gnmi.decode.Notes.json;
import static io.fabrictwin.collectors.gnmi.decode.Notes.note;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.collectors.gnmi.profile.GnmiProfile;
import io.fabrictwin.collectors.gnmi.state.MappingOptions;
import io.fabrictwin.collectors.names.Directory;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.gnmi.wire.CapabilityResponse;
import io.fabrictwin.gnmi.wire.ModelData;
import io.fabrictwin.gnmi.wire.Notification;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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
        assertThat(Objects.requireNonNullElse(GnmiProfile.forModels(capabilities), GnmiProfile.plain())
                        .name())
                .isEqualTo(profile);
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

    @ParameterizedTest
    @CsvSource({
        "eos, arista-intf-augments:SPEED_400GB_4LANE, 400000000000", "eos, SPEED_1P6TB_8LANE, 1600000000000",
                "eos, SPEED_HG_106GB, 106000000000",
        "openconfig, openconfig-if-ethernet:SPEED_2500MB, 2500000000", "openconfig, SPEED_UNKNOWN,",
                "srlinux, 1T, 1000000000000"
    })
    void aSpeedIsReadOutOfItsName(String profile, String name, @Nullable String bps) {
        Mapped box = new Mapped(profile);
        box.sample(
                note(T0, "/interfaces/interface[name=Ethernet1]", "ethernet/state/port-speed", name),
                note(T0, "/interface[name=ethernet-1/1]", "ethernet/port-speed", name));
        assertThat(box.seen.latest().values())
                .containsExactlyElementsOf(Stream.ofNullable(bps).toList());
        assertThat(box.tally.badExamples()).isEmpty();
    }

    @Test
    void srLinuxGivesPauseFramesToThePortThatAQosInterfaceRefersTo() {
        assertThat(new Mapped("srlinux")
                        .sample(
                                note(
                                        T0,
                                        "/qos/interfaces/interface[interface-id=gpu-7]",
                                        "pfc/statistics",
                                        json(
                                                "{'total-pfc-pause-frames-received':'5','total-pfc-pause-frames-generated':'6'}"),
                                        "interface-ref/interface",
                                        "ethernet-1/1"),
                                note(
                                        T0,
                                        "/qos/interfaces/interface[interface-id=ethernet-1/2]",
                                        "pfc/statistics/total-pfc-pause-frames-received",
                                        7)))
                .isEqualTo(Map.of(
                        "box port ethernet-1/1 pfc_in_frames",
                        "5",
                        "box port ethernet-1/1 pfc_out_frames",
                        "6",
                        "box port ethernet-1/2 pfc_in_frames",
                        "7"));
    }

    @ParameterizedTest
    @CsvSource({
        "x86_64-nokia_ixr7250e_36x400g-r0, {}, 45800000000, Assumed 45.8 Gb/s",
        "x86_64-arista_7800_sup, {link-speed: 40G}, 40000000000,",
        "x86_64-arista_7800_sup, {platform-link-speeds: {x86_64-arista_7800_sup: 44G}}, 44000000000,",
        "x86_64-new, {}, , is not known"
    })
    void aLinksSpeedIsTheConfigsOrElseItsPlatforms(
            String platform, String config, @Nullable String bps, @Nullable String told) {
        Mapped box = new Mapped(
                "box",
                "sonic",
                MappingOptions.read(YamlFile.parse("config", config), MappingOptions.DEFAULT),
                new Directory());
        box.sample(
                note(T0, "/DEVICE_METADATA/localhost", "platform", platform),
                note(T0, "/FABRIC_PORT_TABLE/PORT0", "STATUS", "up"));
        assertThat(box.seen.latest().get("box link PORT0 speed_bps")).isEqualTo(bps);
        assertThat(box.mapper.assumptions())
                .hasSize(told == null ? 0 : 1)
                .allMatch(line -> line.contains(String.valueOf(told)));
    }

    @Test
    void aDeletedObjectIdVoidsTheNamesUntilTheyAreReadAgain() {
        Mapped box = new Mapped("sonic");
        AtomicBoolean asked = new AtomicBoolean();
        box.mapper.whenNamesGoStale(() -> asked.set(true));
        String names = "{'PORT0':'oid:%s','PORT1':'oid:%s'}";
        String bytes = "{'SAI_PORT_STAT_IF_IN_OCTETS':'%d'}";
        box.sample(
                note(T0, "", "/COUNTERS_FABRIC_PORT_NAME_MAP", json(names.formatted("0x1", "0x2"))),
                note(T0, "/COUNTERS", "oid:0x1", json(bytes.formatted(10)), "oid:0x2", json(bytes.formatted(20))));

        box.sample(note(T0 + 10 * SECOND, "/COUNTERS", "oid:0x2", json(bytes.formatted(1)), "oid:0x1", json("{}")));
        assertThat(asked).isTrue();
        box.sample(
                note(T0, "", "/COUNTERS_FABRIC_PORT_NAME_MAP", json(names.formatted("0x2", "0x3"))),
                note(T0 + 20 * SECOND, "/COUNTERS", "oid:0x2", json(bytes.formatted(2))));

        assertThat(box.seen.series("box link PORT0 in_bytes"))
                .extracting(Seen.Value::text)
                .containsExactly("10", "2");
        assertThat(box.seen.series("box link PORT1 in_bytes"))
                .extracting(Seen.Value::text)
                .containsExactly("20");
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
}
