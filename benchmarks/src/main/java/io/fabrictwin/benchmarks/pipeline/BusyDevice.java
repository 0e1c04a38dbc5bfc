package io.fabrictwin.benchmarks.pipeline;

import io.fabrictwin.collectors.gnmi.profile.GnmiPaths;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.SubscribeResponse;
import io.fabrictwin.gnmi.wire.TypedValue;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * A device of {@code ddc-1280} under the benchmarks' load, as the responses of one sample in the emulator's dialect: a
 * notification for each port, link and VOQ, every counter of which moves by a noisy amount.
 */
final class BusyDevice {
    static final int LEAVES = 20;
    static final int ELEMENTS = 20;

    private static final int PORTS = 64;
    private static final int LINKS = 40;
    private static final int VOQS_PER_PORT = 4;
    private static final long MEAN_STEP = 10_000_000_000L;

    final String name;

    private final List<Notification.Builder> entries = new ArrayList<>();
    private final List<TypedValue.Builder> counters = new ArrayList<>();
    private final List<TypedValue.Builder> levels = new ArrayList<>();
    private final SplittableRandom random;

    /** Leaves are numbered first. */
    BusyDevice(int number) {
        boolean isLeaf = number < LEAVES;
        name = isLeaf ? "ncp-" + number : "ncf-" + (number - LEAVES);
        random = new SplittableRandom(number);
        leaf(entry("fabric-twin:/device/state"), "role").setStringVal(isLeaf ? "leaf" : "fabric");
        counters(entry("/system/state"), "up-time");
        for (int i = 0; i < LINKS; i++) {
            Notification.Builder link = entry("fabric-twin:/links/link[name=fab-" + i + "]/state");
            leaf(link, "peer")
                    .setStringVal((isLeaf ? "ncf-" : "ncp-") + i / 2 + "|fab-" + (2 * (number % LEAVES) + i % 2));
            leaf(link, "up").setBoolVal(true);
            leaf(link, "isolated").setBoolVal(false);
            leaf(link, "speed-bps").setUintVal(366_400_000_000L);
            counters(link, "in-bytes", "out-bytes", "in-cells", "out-cells", "flaps", "crc-errors");
            counters(link, "fec-corrected", "fec-uncorrected");
        }
        for (int i = 0; isLeaf && i < PORTS; i++) {
            addPort(number, "eth-" + i);
        }
    }

    /** The next sample, as encoded SubscribeResponses. */
    List<byte[]> sample(long timeNs) {
        counters.forEach(counter ->
                counter.setUintVal(counter.getUintVal() + random.nextLong(MEAN_STEP * 4 / 5, MEAN_STEP * 6 / 5)));
        levels.forEach(level -> level.setUintVal(random.nextInt(1 << 20)));
        return entries.stream()
                .map(entry -> SubscribeResponse.newBuilder()
                        .setUpdate(entry.setTimestamp(timeNs))
                        .build()
                        .toByteArray())
                .toList();
    }

    int notifications() {
        return entries.size();
    }

    int values() {
        return entries.stream().mapToInt(Notification.Builder::getUpdateCount).sum();
    }

    private void addPort(int number, String port) {
        Notification.Builder standard = entry("/interfaces/interface[name=" + port + "]");
        leaf(standard, "state/oper-status").setStringVal("UP");
        counters(standard, "state/counters/in-octets", "state/counters/out-octets");
        Stream.of("in-crc-errors", "fec-corrected-blocks", "fec-uncorrectable-blocks")
                .forEach(counter -> counters(standard, "ethernet/state/counters/" + counter));
        Notification.Builder own = entry("fabric-twin:/ports/port[name=" + port + "]/state");
        leaf(own, "speed-bps").setUintVal(200_000_000_000L);
        counters(own, "flaps", "pfc-in-frames", "pfc-out-frames");
        for (int i = 1; i <= VOQS_PER_PORT; i++) {
            Notification.Builder voq =
                    entry("fabric-twin:/voqs/voq[egress-device=ncp-%d][egress-port=%s][class=0]/state"
                            .formatted((number + i) % LEAVES, port));
            levels.addAll(List.of(leaf(voq, "depth-bytes"), leaf(voq, "peak-bytes")));
            counters(voq, "out-bytes", "dropped-bytes", "watchdog-deletes", "credit-bytes");
        }
    }

    private Notification.Builder entry(String prefix) {
        Notification.Builder entry = Notification.newBuilder().setPrefix(GnmiPaths.parse(prefix));
        entries.add(entry);
        return entry;
    }

    private void counters(Notification.Builder entry, String... paths) {
        Stream.of(paths).forEach(path -> counters.add(leaf(entry, path)));
    }

    private static TypedValue.Builder leaf(Notification.Builder entry, String path) {
        return entry.addUpdateBuilder().setPath(GnmiPaths.parse(path)).getValBuilder();
    }
}
