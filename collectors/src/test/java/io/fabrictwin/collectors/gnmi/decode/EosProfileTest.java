package io.fabrictwin.collectors.gnmi.decode;

import static io.fabrictwin.collectors.gnmi.decode.Notes.SECOND;
import static io.fabrictwin.collectors.gnmi.decode.Notes.T0;
import static io.fabrictwin.collectors.gnmi.decode.Notes.json;
import static io.fabrictwin.collectors.gnmi.decode.Notes.note;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.gnmi.wire.Notification;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The inputs are written from Arista's models. None is a capture. */
class EosProfileTest {
    private static final String PEAK = "box voq box|Ethernet1|3 peak_bytes";
    private static final String RECORD = "/arista/lanz/congestion-record/state";
    private static final long HOUR_AGO = T0 - 3600 * SECOND;
    private final Mapped box = new Mapped("eos");

    @Test
    void eachChipOfAChassisIsADeviceWithItsPortsPeersAndQueues() {
        String port = "/interfaces/interface[name=Ethernet3/1]";
        String state = "{'oper-status':'%s','rx-cells':'900','peer-chip-name':'%s','peer-serdes-id':'%d'}";
        assertThat(box.sample(
                        note(
                                T0,
                                serdes("Jericho3/0", 4),
                                "state",
                                json(state.formatted("SERDES_ISOLATED", "Ramon1/0", 17))),
                        note(
                                T0,
                                serdes("Ramon1/0", 17),
                                "state",
                                json(state.formatted("SERDES_DOWN", "Jericho3/0", 4))),
                        note(T0, port, "state/hardware-port", "Port3/1", "state/counters/in-octets", 8),
                        note(T0, port + "/ethernet/pfc/priorities", "priority[index=3]/state/in-frames", 5),
                        note(T0, port + "/ethernet/pfc/priorities", "priority[index=4]/state/in-frames", 6),
                        note(T0, "/system/state", "up-time", SECOND),
                        note(T0, RECORD, "interface-id", "Ethernet3/1", "traffic-class", 3, "queue-length", 70),
                        note(T0, "/components/component[name=Port3/1]", "state/parent", "Jericho3/0")))
                .doesNotContainKey("box device uptime_s")
                .containsEntry("box/Jericho3/0 link 4 peer", "box/Ramon1/0|17")
                .containsEntry("box/Jericho3/0 link 4 up", "1")
                .containsEntry("box/Jericho3/0 link 4 isolated", "1")
                .containsEntry("box/Jericho3/0 link 4 in_cells", "900")
                .containsEntry("box/Ramon1/0 link 17 up", "0")
                .containsEntry("box/Jericho3/0 port Ethernet3/1 in_bytes", "8")
                .containsEntry("box/Jericho3/0 port Ethernet3/1 pfc_in_frames", "11")
                .containsEntry("box/Jericho3/0 voq box/Jericho3/0|Ethernet3/1|3 peak_bytes", "70");
    }

    @Test
    void everyLanzRecordIsAPeakOfItsOwnQueueEvenWhereOnlyItsChangesAreSent() {
        assertThat(box.sample(
                        record(T0, T0, "POLLING", 70),
                        note(T0 + 1, RECORD, "start-time", T0 + 1, "interface-id", "Ethernet2")))
                .isEqualTo(Map.of(PEAK, "70", "box voq box|Ethernet2|3 peak_bytes", "70"));
    }

    @Test
    void aLanzRecordIsTakenOnceAndNotAtAllIfItIsFromBeforeTheSession() {
        box.sampleAt(T0, record(T0, HOUR_AGO, "CONGESTION_END", 5_000_000));
        box.sampleAt(T0 + 60 * SECOND, record(T0 + 60 * SECOND, HOUR_AGO, "CONGESTION_END", 5_000_000));
        long startNs = T0 + 70 * SECOND;
        box.sampleAt(startNs, record(startNs, startNs, "CONGESTION_BEGIN", 300));
        for (long nowNs = startNs + SECOND; nowNs < startNs + 200 * SECOND; nowNs += 60 * SECOND) {
            box.sampleAt(nowNs, record(nowNs, startNs, "CONGESTION_END", 300));
        }

        assertThat(box.seen.series(PEAK))
                .containsExactly(new Seen.Value(PEAK, startNs, "300"), new Seen.Value(PEAK, startNs + SECOND, "300"));
    }

    @Test
    void eachNewTimeOfAVoqDeleteCountsAsOne() {
        for (long[] times :
                new long[][] {{0, HOUR_AGO}, {0, HOUR_AGO}, {T0 + 1, HOUR_AGO}, {T0 + 1, T0 + 2}, {T0 + 3, T0 + 2}}) {
            box.sample(queue(0, times[0]), queue(1, times[1]));
        }

        assertThat(box.seen.series("box voq box|Ethernet1|0 watchdog_deletes"))
                .extracting(Seen.Value::text)
                .containsExactly("0", "0", "1", "1", "2");
        assertThat(box.seen.series("box voq box|Ethernet1|1 watchdog_deletes"))
                .extracting(Seen.Value::text)
                .containsExactly("0", "0", "0", "1", "1");
    }

    @Test
    void aPortsDropsAreThoseOfItsQueues() {
        String queues = "/qos/interfaces/interface[interface-id=Ethernet1]/output/queues";

        assertThat(box.sample(note(
                        T0,
                        queues,
                        "queue[name=0]/state/dropped-pkts",
                        2,
                        "queue[name=3]/state/dropped-pkts",
                        5,
                        "queue[name=3]/state/dropped-octets",
                        900)))
                .containsEntry("box port Ethernet1 dropped_packets", "7")
                .containsEntry("box port Ethernet1 dropped_bytes", "900");
    }

    @Test
    void serdesCountersAreDatedByTheirPollAndReportedOnceForEach() {
        for (long second = 0; second < 7; second++) {
            long polled = second / 3 * 3;
            box.sample(note(
                    T0 + second * SECOND + 5,
                    serdes("Jericho0", 4) + "/state",
                    "oper-status",
                    "SERDES_UP",
                    "rx-cells",
                    100 * polled,
                    "poll-last-occurred",
                    T0 + polled * SECOND));
        }

        assertThat(box.seen.series("box link 4 in_cells"))
                .extracting(Seen.Value::timeNs)
                .containsExactly(T0, T0 + 3 * SECOND, T0 + 6 * SECOND);
        assertThat(box.seen.series("box link 4 up")).hasSize(7);
    }

    private static Notification record(long stampNs, long startNs, String type, int length) {
        return note(
                stampNs,
                RECORD,
                "type",
                type,
                "start-time",
                startNs,
                "interface-id",
                "Ethernet1",
                "traffic-class",
                3,
                "queue-length",
                length);
    }

    private static Notification queue(int trafficClass, long lastDeleteNs) {
        String state = "/qos/interfaces/interface[interface-id=Ethernet1]/output/queues/queue[name=" + trafficClass
                + "]/state";
        return lastDeleteNs == 0
                ? note(T0, state, "dropped-pkts", 0)
                : note(T0, state, "dropped-pkts", 0, "last-voq-delete-timestamp", lastDeleteNs);
    }

    private static String serdes(String chip, int id) {
        return "/components/component[name=" + chip + "]/integrated-circuit/serdes-infos/serdes-info[serdes-id=" + id
                + "]";
    }
}
