package io.fabrictwin.benchmarks.pipeline;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.Wiring;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.telemetry.Tick;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A fabric in which every port is busy, with four active VOQs, and every metric of a device, port, link and VOQ is reported. Each
 * traffic counter steps by its mean, give or take a fifth, apart from every other, and each depth is anything up to a
 * mebibyte. Pauses and corrected errors are noisy too. Counters of faults stand still. It models nothing.
 */
final class NoisyFabric implements TelemetrySource {
    private static final String COLLECTOR = "benchmark";

    /** The catalogue of 0.1.0, so that the load stays the same from release to release. */
    private static final List<Metric> METRICS = Metric.ALL.subList(0, Metric.STATUS_LAG_S.id() + 1);

    private static final int VOQS_PER_PORT = 4;
    private static final int CELL_BYTES = 256;
    private static final long JITTER_NS = 50_000_000;

    @SuppressWarnings("ArrayRecordComponent") // Parts are never compared.
    private record Part(Kind kind, String name, String text, long speedBps, long[] counters) {}

    private final Map<String, List<Part>> devices = new LinkedHashMap<>();
    private final SplittableRandom random = new SplittableRandom(1);
    private final Queue<Telemetry> ready = new ArrayDeque<>();
    private final long periodNs;
    private final long endNs;
    private long nowNs;

    NoisyFabric(Wiring wiring, Instant start, Duration period, Duration length) {
        periodNs = period.toNanos();
        nowNs = TimeUnit.SECONDS.toNanos(start.getEpochSecond()) / periodNs * periodNs;
        endNs = nowNs + length.dividedBy(period) * periodNs;
        wiring.devices()
                .forEach(device ->
                        add(device.name(), Kind.DEVICE, "", device.role().label(), 0));
        List<Wiring.Device> leaves = wiring.withRole(Role.LEAF);
        for (int i = 0; i < leaves.size(); i++) {
            for (Wiring.Port port : leaves.get(i).ports()) {
                add(leaves.get(i).name(), Kind.PORT, port.name(), "", port.speedBps());
                for (int step = 1; step <= VOQS_PER_PORT; step++) {
                    String voq =
                            new VoqName(leaves.get((i + step) % leaves.size()).name(), port.name(), "0").toString();
                    add(leaves.get(i).name(), Kind.VOQ, voq, "", port.speedBps() / VOQS_PER_PORT);
                }
            }
        }
        for (Cable cable : wiring.cables()) {
            add(cable.a().device(), Kind.LINK, cable.a().name(), cable.b().toString(), cable.speedBps());
            add(cable.b().device(), Kind.LINK, cable.b().name(), cable.a().toString(), cable.speedBps());
        }
    }

    private void add(String device, Kind kind, String name, String text, long speedBps) {
        long[] counters = METRICS.stream()
                .mapToLong(metric -> random.nextLong(100) + 10_000 * meanStep(metric, speedBps))
                .toArray();
        devices.computeIfAbsent(device, unused -> new ArrayList<>())
                .add(new Part(kind, name, text, speedBps, counters));
    }

    @Override
    public @Nullable Telemetry next() {
        if (ready.isEmpty() && nowNs <= endNs) {
            ready.add(new Tick(COLLECTOR, nowNs, periodNs, nowNs == endNs ? Tick.Type.END : Tick.Type.REGULAR));
            if (nowNs < endNs) {
                devices.forEach(this::sample);
            }
            nowNs += periodNs;
        }
        return ready.poll();
    }

    private void sample(String device, List<Part> parts) {
        FrameBuilder frame = new FrameBuilder(device);
        long timeNs = nowNs + random.nextLong(JITTER_NS);
        for (Part part : parts) {
            for (Metric metric : METRICS) {
                if (metric.appliesTo(part.kind()) && metric.type() == Metric.Type.TEXT) {
                    frame.put(part.kind(), part.name(), timeNs, metric, part.text());
                } else if (metric.appliesTo(part.kind())) {
                    frame.put(part.kind(), part.name(), timeNs, metric, value(part, metric));
                }
            }
        }
        ready.add(frame.build(COLLECTOR, timeNs + random.nextLong(JITTER_NS)));
    }

    private long value(Part part, Metric metric) {
        return switch (metric) {
            case UP -> 1;
            case ISOLATED -> 0;
            case SPEED_BPS -> part.speedBps();
            case UPTIME_S -> nowNs / 1_000_000_000L;
            case DEPTH_BYTES, PEAK_BYTES -> random.nextLong(1 << 20);
            default -> {
                long mean = meanStep(metric, part.speedBps());
                part.counters()[metric.id()] += random.nextLong(mean * 4 / 5, mean * 6 / 5 + 1);
                yield part.counters()[metric.id()];
            }
        };
    }

    /** Traffic fills half of the line. */
    private long meanStep(Metric metric, long speedBps) {
        double bytes = speedBps / 16.0 * periodNs / 1e9;
        return (long)
                switch (metric) {
                    case IN_BYTES, OUT_BYTES, CREDIT_BYTES -> bytes;
                    case IN_CELLS, OUT_CELLS -> bytes / CELL_BYTES;
                    case PFC_IN_FRAMES, PFC_OUT_FRAMES, FEC_CORRECTED -> 100 * periodNs / 1e9;
                    default -> 0;
                };
    }

    @Override
    public void close() {}
}
