package io.fabrictwin.collectors.gnmi.decode;

import static io.fabrictwin.collectors.gnmi.decode.Notes.SECOND;
import static io.fabrictwin.collectors.gnmi.decode.Notes.T0;
import static io.fabrictwin.collectors.gnmi.decode.Notes.json;
import static io.fabrictwin.collectors.gnmi.decode.Notes.note;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.collectors.gnmi.state.MappingOptions;
import io.fabrictwin.formats.yaml.YamlFile;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the emulator's dialects do not send. The inputs are written from the vendors' source and models. */
class QueueingProfilesTest {
    private static final String WATERMARK = "SAI_INGRESS_PRIORITY_GROUP_STAT_SHARED_WATERMARK_BYTES";
    private static final String PEAK = "box port Ethernet0 ingress_peak_bytes";

    @Test
    void sonicAddsUpAPortsPriorityGroupsAndTakesAClearedTableForNoReading() {
        Mapped box = new Mapped("sonic");
        box.sample(note(
                T0,
                "",
                "/COUNTERS_PG_NAME_MAP",
                json("{'Ethernet0:3':'oid:0x1','Ethernet0:4':'oid:0x2','Ethernet-Rec0:3':'oid:0x3'}")));
        long nowNs = T0;
        for (int bytes : new int[] {100, 300, 0, 200}) {
            nowNs += 60 * SECOND;
            box.sampleAt(
                    nowNs,
                    note(
                            nowNs,
                            "/PERIODIC_WATERMARKS",
                            "oid:0x1/" + WATERMARK,
                            "" + bytes,
                            "oid:0x2/" + WATERMARK,
                            "" + bytes / 10,
                            "oid:0x3/" + WATERMARK,
                            "7"));
        }

        assertThat(box.seen.series(PEAK)).extracting(Seen.Value::text).containsExactly("110", "330", "220");
        assertThat(box.seen.latest()).containsOnlyKeys(PEAK);
    }

    @Test
    void sonicsVirtualPathOfWatermarksIsRead() {
        String groups = "{'Ethernet0:3':{'%1$s':'100'},'Ethernet0:4':{'%1$s':'20'}}".formatted(WATERMARK);

        assertThat(new Mapped("sonic")
                        .sample(note(T0, "", "/PERIODIC_WATERMARKS/Ethernet*/PriorityGroups", json(groups))))
                .containsEntry(PEAK, "120");
    }

    @Test
    void sonicsPauseTimeIsTheChipsAndNeverTheWatchdogsEstimate() {
        Map<String, String> read = new Mapped("sonic")
                .sample(
                        note(
                                T0,
                                "/COUNTERS/Ethernet0",
                                "SAI_PORT_STAT_PFC_3_RX_PAUSE_DURATION_US",
                                "5",
                                "SAI_PORT_STAT_PFC_4_RX_PAUSE_DURATION_US",
                                "2"),
                        note(T0, "/COUNTERS/Ethernet4", "EST_PORT_STAT_PFC_3_RX_PAUSE_DURATION_US", "200000"));

        assertThat(read).isEqualTo(Map.of("box port Ethernet0 pfc_in_ns", "7000"));
    }

    @Test
    void eosGivesTheHighestOfItsQueuesAndProfilesAndNoBinWithoutItsEdge() {
        String queues = "/qos/interfaces/interface[interface-id=Ethernet1]/output/queues";

        Map<String, String> read = new Mapped("eos")
                .sample(
                        note(
                                T0,
                                queues,
                                "queue[name=3]/latency/state/max-latency",
                                9000,
                                "queue[name=4]/latency/state/max-latency",
                                4000,
                                "queue[name=3]/latency/histogram-bins/bin[bin-id=0]/state/packet-count",
                                5),
                        note(
                                T0,
                                "/arista/pfc/profiles",
                                "profile[name=a]/bytes/state/pause-max",
                                70,
                                "profile[name=b]/bytes/state/pause-max",
                                50));

        assertThat(read)
                .isEqualTo(
                        Map.of("box port Ethernet1 peak_latency_ns", "9000", "box device pause_threshold_bytes", "70"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{0: 4us, 1: 8us} | the last one inf",
                "{0: 4us, 1: 4us, 2: inf} | edge of its own",
                "{0: 4, 1: inf} | a duration"
            })
    void binsThatWouldMisplacePacketsAreRefused(String bins, String why) {
        assertThatThrownBy(() ->
                        MappingOptions.read(YamlFile.parse("config", "latency-bins: " + bins), MappingOptions.DEFAULT))
                .hasMessageContaining(why);
    }
}
