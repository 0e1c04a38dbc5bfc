package io.fabrictwin.collectors.files;

import io.fabrictwin.formats.timeline.ImpliedTime;
import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Several files as one collector, in order of arrival. Their own ticks are dropped and implied afresh, since the files
 * may follow one another, overlap, or hold one sample each.
 */
final class MergedFiles implements TelemetrySource {
    private static final int MAX_WAITING_STATUSES = 1 << 18;

    private record Head(Frame frame, int file) {}

    private final List<TelemetrySource> files;
    private final ImpliedTime timed = new ImpliedTime(new Frames());
    private final Queue<TargetStatus> statuses = new PriorityQueue<>(Comparator.comparingLong(TargetStatus::arrivalNs));
    private final Queue<Telemetry> ready = new ArrayDeque<>();
    private long arrivedNs = -1;

    MergedFiles(List<TelemetrySource> files) {
        this.files = files;
    }

    @Override
    public @Nullable Telemetry next() throws IOException {
        Telemetry record;
        if (ready.isEmpty() && (record = timed.next()) != null) {
            while (arrivedNs >= 0 && !statuses.isEmpty() && statuses.element().arrivalNs() < record.arrivalNs()) {
                TargetStatus status = statuses.remove();
                arrivedNs = Math.max(arrivedNs, status.arrivalNs());
                ready.add(new TargetStatus(
                        ImpliedTime.COLLECTOR,
                        arrivedNs,
                        status.device(),
                        status.protocol(),
                        status.state(),
                        status.lastDataNs(),
                        status.clockSkewNs(),
                        status.counts(),
                        status.lastError()));
            }
            arrivedNs = record.arrivalNs();
            ready.add(record);
        }
        return ready.poll();
    }

    @Override
    public @Nullable FabricSettings settings() {
        return files.stream()
                .map(TelemetrySource::settings)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    @Override
    public Map<String, String> hostByPort() {
        Map<String, String> hosts = new HashMap<>();
        files.forEach(file -> hosts.putAll(file.hostByPort()));
        return hosts;
    }

    @Override
    public double progress() {
        return timed.progress();
    }

    @Override
    public List<String> warnings() {
        return timed.warnings();
    }

    @Override
    public void close() throws IOException {
        timed.close();
    }

    private final class Frames implements StampedFrames {
        private final Queue<Head> heads = new PriorityQueue<>(
                Comparator.<Head>comparingLong(head -> head.frame().arrivalNs()).thenComparingInt(Head::file));
        private int opened;

        @Override
        public @Nullable Frame next() throws IOException {
            while (opened < files.size()) {
                advance(opened++);
            }
            Head first = heads.poll();
            if (first == null) {
                return null;
            }
            advance(first.file());
            return first.frame();
        }

        private void advance(int file) throws IOException {
            Telemetry record;
            while ((record = files.get(file).next()) != null) {
                if (record instanceof Frame frame) {
                    heads.add(new Head(frame, file));
                    return;
                }
                if (record instanceof TargetStatus status && statuses.size() < MAX_WAITING_STATUSES) {
                    statuses.add(status);
                }
            }
        }

        @Override
        public String name() {
            return "the files together";
        }

        @Override
        public long line() {
            return 0;
        }

        @Override
        public double progress() {
            return files.stream()
                    .mapToDouble(TelemetrySource::progress)
                    .average()
                    .orElse(1);
        }

        @Override
        public List<String> warnings() {
            return files.stream().flatMap(file -> file.warnings().stream()).toList();
        }

        @Override
        public void close() throws IOException {
            for (TelemetrySource file : files) {
                file.close();
            }
        }
    }
}
