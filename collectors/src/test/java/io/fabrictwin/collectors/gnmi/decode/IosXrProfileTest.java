package io.fabrictwin.collectors.gnmi.decode;

import static io.fabrictwin.collectors.gnmi.decode.Notes.SECOND;
import static io.fabrictwin.collectors.gnmi.decode.Notes.T0;
import static io.fabrictwin.collectors.gnmi.decode.Notes.json;
import static io.fabrictwin.collectors.gnmi.decode.Notes.note;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The inputs are written from Cisco's models. None is a capture. */
class IosXrProfileTest {
    private final Mapped box = new Mapped("iosxr");

    @ParameterizedTest
    @ValueSource(strings = {"flap-cnt", "flag-cnt"})
    void linksHaveTheirFarEndsCountersAndTheSpeedOfTheirCard(String flaps) {
        String links = "Cisco-IOS-XR-dnx-driver-oper:/fia/nodes/node[node-name=%s]/rx-link-information/link-options/"
                + "link-option[option=topo]/rx-asic-instances/rx-asic-instance[instance=0]/rx-links/"
                + "rx-link[start-number=0][end-number=47][status-option=all]";
        String link = "{'rx-link':[{'link':%d,'oper-state':'oper-up','error-state':'link-error-none','" + flaps + "':2,"
                + "'this-link':{'asic-id':{'rack-num':0,'slot-num':%d,'asic-instance':0}},"
                + "'far-end-link':{'asic-id':{'rack-num':0,'slot-num':%d,'asic-instance':0},'link-num':%d}}]}";

        assertThat(box.sample(
                        note(T0, "", links.formatted("0/1/CPU0"), json(link.formatted(5, 1, 21, 40))),
                        note(T0, "", links.formatted("0/FC0"), json(link.formatted(40, 21, 1, 5))),
                        note(
                                T0,
                                "/platform/racks/rack[rack-name=0]/slots/slot[slot-name=1]/instances/instance[instance-name=CPU0]",
                                "state/card-type",
                                "NC55-36X100G"),
                        note(
                                T0,
                                "/fia/nodes/node[node-name=0/1/CPU0]/asic-statistics/statistics-asic-instances/"
                                        + "statistics-asic-instance[instance=0]/fmac-statistics/fmac-links/fmac-link[link=5]/fmac-asic[asic=0]",
                                "aggr-stats",
                                json("{'link-counters':{'rx-data-cell-counter':'77'}}"))))
                .containsEntry("box/0/1/CPU0/0 link 5 peer", "box/0/FC0/0|40")
                .containsEntry("box/0/1/CPU0/0 link 5 in_cells", "77")
                .containsEntry("box/0/1/CPU0/0 link 5 speed_bps", "20800000000")
                .containsEntry("box/0/FC0/0 link 40 flaps", "2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Hu0/2/0/7", "HundredGigE0/2/0/7"})
    void aVoqIsJoinedToItsPortAndItsCoresAreAddedUp(String port) {
        String entry = "{'interface-name':'" + port + "','npu-num':1,'is-local-port':%s,"
                + "'voq-stat':[{'received-bytes':'1'},{'received-bytes':'2'}],'voq-stats-core1':[{'received-bytes':'10'},{'received-bytes':'20'}]}";

        assertThat(box.sample(
                        note(T0, "", handle("0/1/CPU0", 0), json(entry.formatted(false))),
                        note(T0, "", handle("0/2/CPU0", 1), json(entry.formatted(true))),
                        Notes.inBytes(T0, "HundredGigE0/2/0/7", 5)))
                .containsEntry("box/0/2/CPU0/1 port HundredGigE0/2/0/7 in_bytes", "5")
                .containsEntry("box/0/1/CPU0/0 voq box/0/2/CPU0/1|HundredGigE0/2/0/7|0 out_bytes", "11")
                .containsEntry("box/0/1/CPU0/0 voq box/0/2/CPU0/1|HundredGigE0/2/0/7|1 out_bytes", "22");
    }

    @Test
    void inProtoAClassIsThePlaceAmongRepeatingPathsAndAnOldReleaseGivesOnlyAHandle() {
        String core0 = "voq-stat/received-bytes";
        String core1 = "voq-stats-core1/received-bytes";

        assertThat(box.sample(note(T0, handle("0/1/CPU0", 0), core0, 1, core0, 2, core1, 10, core1, 20)))
                .isEqualTo(Map.of(
                        "box device aliases",
                        "0/1/cpu0/0",
                        "box voq box|handle-264|0 out_bytes",
                        "11",
                        "box voq box|handle-264|1 out_bytes",
                        "22"));
    }

    @Test
    void cachedCountersAreReportedOnceForEachRefreshAndStateEveryTime() {
        for (long second = 5; second < 100; second += 10) {
            box.sample(note(
                    T0 + second * SECOND,
                    "/interfaces/interface[name=HundredGigE0/0/0/0]/state",
                    "oper-status",
                    "UP",
                    "counters/in-octets",
                    second / 30));
        }

        assertThat(box.seen.series("box port HundredGigE0/0/0/0 in_bytes"))
                .extracting(value -> (value.timeNs() - T0) / SECOND)
                .containsExactly(5L, 35L, 65L, 95L);
        assertThat(box.seen.series("box port HundredGigE0/0/0/0 up")).hasSize(10);
    }

    private static String handle(String node, int npu) {
        return "/dpa/stats/nodes/node[node-name=" + node + "]/npu-numbers/npu-number[npu-id=" + npu
                + "]/display/interface-handles/interface-handle[interface-handle=264]";
    }
}
