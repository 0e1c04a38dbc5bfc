package io.fabrictwin.benchmarks.faults;

import static io.fabrictwin.benchmarks.faults.RandomFabric.SECOND;

import io.fabrictwin.collectors.mapping.Directory;
import io.fabrictwin.collectors.mapping.GnmiProfile;
import io.fabrictwin.collectors.mapping.MappingOptions;
import io.fabrictwin.collectors.mapping.PathMapper;
import io.fabrictwin.collectors.mapping.Request;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.dialect.GnmiModel;
import io.fabrictwin.emulator.dialect.Selection;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.gnmi.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A scenario on the virtual clock, spoken in a vendor's dialect and read by that vendor's profile. */
final class VoicedRun implements TelemetrySource {
    private static final String COLLECTOR = "scorecard";
    private static final long GET_SECONDS = 60;

    private final Voicing voicing;
    private final VirtualRun bySecond;
    private final GnmiProfile profile;
    private final MappingOptions options;
    private final Directory directory = new Directory();
    private final Map<String, Box> boxes = new HashMap<>();
    private final Queue<Telemetry> ready = new ArrayDeque<>();
    private long second = -1;

    VoicedRun(Scenario scenario, Voicing voicing) {
        this.voicing = voicing;
        bySecond = new VirtualRun(scenario.withTelemetry(scenario.telemetry().withPeriod(SECOND)));
        profile = GnmiProfile.SHELF.find(voicing.dialect().name().toLowerCase(Locale.ROOT));
        options = new MappingOptions(
                MappingOptions.DEFAULT.timestampUnit(),
                MappingOptions.DEFAULT.maxSeries(),
                scenario.topology().linkSpeedBps(0),
                Duration.ZERO);
        SplittableRandom random = new SplittableRandom(scenario.seed());
        List<Dialect.Voice> voices = voicing.dialect().voices(scenario.topology());
        for (int device = 0; device < voices.size(); device++) {
            long firstSecond = random.nextLong(voicing.intervalNs() / SECOND);
            boxes.put(
                    scenario.topology().deviceName(device),
                    new Box(voices.get(device).gnmi(), firstSecond));
        }
    }

    long startNs() {
        return bySecond.startNs();
    }

    @Override
    public @Nullable Telemetry next() {
        while (ready.isEmpty()) {
            Telemetry record = bySecond.next();
            if (record == null) {
                return null;
            } else if (record instanceof Frame frame) {
                Objects.requireNonNull(boxes.get(frame.device())).answer(frame);
            } else if (record instanceof Tick tick) {
                second++;
                if (tick.type() == Tick.Type.END || tick.arrivalNs() % voicing.intervalNs() == 0) {
                    ready.add(new Tick(COLLECTOR, tick.arrivalNs(), voicing.intervalNs(), tick.type()));
                }
            }
        }
        return ready.poll();
    }

    @Override
    public FabricSettings settings() {
        return bySecond.settings();
    }

    @Override
    public double progress() {
        return bySecond.progress();
    }

    @Override
    public void close() {}

    private long secondsBetween(Request request) {
        if (request.mode() != Request.Mode.SAMPLE) {
            return request.mode() == Request.Mode.GET ? GET_SECONDS : 1;
        }
        long asked = voicing.intervalNs() / SECOND;
        long often = voicing.plain() ? 0 : request.refresh().toSeconds() * 2 / 5;
        return Math.max(
                often == 0 ? asked : Math.min(asked, often), request.atLeast().toSeconds());
    }

    private record Asked(Request request, Selection selection) {}

    private record Connection(PathMapper mapper, List<Asked> paths, long sinceSecond) {}

    private final class Box {
        private final GnmiModel model;
        private final long firstSecond;
        private @Nullable Connection connection;
        private long heardSecond;

        Box(GnmiModel model, long firstSecond) {
            this.model = model;
            this.firstSecond = firstSecond;
        }

        void answer(Frame frame) {
            if (second < firstSecond) {
                return;
            }
            Connection open = connection == null || second > heardSecond + 1 ? connect(frame.device()) : connection;
            connection = open;
            heardSecond = second;
            boolean sampled = false;
            for (Asked path : open.paths()) {
                Request.Mode mode = path.request().mode();
                if ((second - open.sinceSecond()) % secondsBetween(path.request()) == 0) {
                    sampled |= mode == Request.Mode.SAMPLE;
                    path.selection()
                            .send(
                                    frame,
                                    mode == Request.Mode.ON_CHANGE && second > open.sinceSecond(),
                                    notification -> open.mapper().notification(notification, frame.arrivalNs()));
                } else if (mode == Request.Mode.GET && path.equals(open.paths().get(0))) {
                    // The emulated box polls its chip only when it is read, where a real one has a timer.
                    path.selection().send(frame, false, notification -> {});
                }
            }
            if (sampled) {
                open.mapper().flush();
            }
        }

        private Connection connect(String device) {
            PathMapper mapper = new PathMapper(
                    device,
                    profile,
                    options,
                    directory,
                    new Tally(),
                    frame -> ready.add(frame.arrivedAt(COLLECTOR, frame.arrivalNs())));
            List<Asked> paths = profile.requests().stream()
                    .map(request -> new Asked(
                            request,
                            model.select(
                                    Path.newBuilder()
                                            .setTarget(request.target())
                                            .build(),
                                    request.path(),
                                    profile.encoding())))
                    .toList();
            return new Connection(mapper, paths, second);
        }
    }
}
