package io.fabrictwin.benchmarks.faults;

import static io.fabrictwin.benchmarks.faults.RandomFabric.SECOND;

import io.fabrictwin.collectors.gnmi.decode.PathMapper;
import io.fabrictwin.collectors.gnmi.profile.GnmiProfile;
import io.fabrictwin.collectors.gnmi.profile.PathRequest;
import io.fabrictwin.collectors.gnmi.state.MappingOptions;
import io.fabrictwin.collectors.names.Directory;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.dialect.EmulatedBox;
import io.fabrictwin.emulator.dialect.model.Query;
import io.fabrictwin.emulator.dialect.model.Selection;
import io.fabrictwin.emulator.dialect.model.Snapshot;
import io.fabrictwin.emulator.live.HostState;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.gnmi.wire.Encoding;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.telemetry.Tick;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A scenario on the virtual clock, spoken in a vendor's dialect and read by that vendor's profile. */
public final class VendorDialectRun implements TelemetrySource {
    private static final String COLLECTOR = "scorecard";

    /** Between two Gets, and between two heartbeats. */
    private static final long REPEAT_SECONDS = 60;

    private final VendorDialect voicing;
    private final VirtualRun bySecond;
    private final GnmiProfile profile;
    private final MappingOptions options;
    private final Directory directory = new Directory();
    private final List<ReadBox> boxes = new ArrayList<>();
    private final Map<String, ReadBox> boxOfDevice = new HashMap<>();
    private final Topology topology;
    private final Queue<Telemetry> ready = new ArrayDeque<>();
    private long second = -1;

    public VendorDialectRun(Scenario scenario, VendorDialect voicing) {
        this.voicing = voicing;
        topology = scenario.topology();
        bySecond = new VirtualRun(scenario.withTelemetry(scenario.telemetry().withPeriod(SECOND)));
        profile = GnmiProfile.REGISTRY.find(voicing.dialect().name().toLowerCase(Locale.ROOT));
        options = new MappingOptions(
                MappingOptions.DEFAULT.timestampUnit(),
                MappingOptions.DEFAULT.maxSeries(),
                topology.linkSpeedBps(0),
                Map.of(),
                Duration.ZERO);
        SplittableRandom random = new SplittableRandom(scenario.seed());
        Dialect dialect = voicing.dialect();
        for (EmulatedBox emulated : dialect.boxes(topology, dialect.usualLayout(), Dialect.IdleVoqs.NONE)) {
            ReadBox box = new ReadBox(emulated, random.nextLong(voicing.intervalNs() / SECOND));
            boxes.add(box);
            emulated.box().devices().forEach(device -> boxOfDevice.put(topology.deviceName(device), box));
        }
    }

    public long startNs() {
        return bySecond.startNs();
    }

    /** A host as of the last record; null while it is down. */
    public @Nullable HostState readHost(int host) {
        return bySecond.readHost(host);
    }

    @Override
    public @Nullable Telemetry next() {
        while (ready.isEmpty()) {
            Telemetry record = bySecond.next();
            if (record == null) {
                return null;
            } else if (record instanceof Frame frame) {
                Objects.requireNonNull(boxOfDevice.get(frame.device())).take(frame);
            } else if (record instanceof Tick tick) {
                boxes.forEach(box -> box.answer(tick.arrivalNs() - 1));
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

    private long secondsBetween(PathRequest request) {
        if (request.mode() != PathRequest.Mode.SAMPLE) {
            return request.mode() == PathRequest.Mode.GET ? REPEAT_SECONDS : 1;
        }
        long asked = voicing.intervalNs() / SECOND;
        long often = voicing.plain() ? 0 : request.refresh().toSeconds() * 2 / 5;
        return Math.max(
                often == 0 ? asked : Math.min(asked, often), request.atLeast().toSeconds());
    }

    private record Asked(PathRequest request, Selection selection) {}

    private record Connection(PathMapper mapper, List<Asked> paths, long sinceSecond) {}

    /** A box, and the collector's connection to it. */
    private final class ReadBox {
        private final EmulatedBox emulated;
        private final long firstSecond;
        private final Map<String, Frame> frames = new HashMap<>();
        private @Nullable Connection connection;
        private long heardSecond;

        ReadBox(EmulatedBox emulated, long firstSecond) {
            this.emulated = emulated;
            this.firstSecond = firstSecond;
        }

        /** A box with one chip answers at that chip's moment, and a chassis at the end of the second. */
        void take(Frame frame) {
            frames.put(frame.device(), frame);
            if (emulated.box().devices().size() == 1) {
                answer(frame.arrivalNs());
            }
        }

        void answer(long arrivalNs) {
            if (!frames.isEmpty() && second >= firstSecond) {
                Snapshot now = device -> frames.get(topology.deviceName(device));
                emulated.gnmi().tick(now);
                Connection open = connection == null || second > heardSecond + 1 ? connect() : connection;
                connection = open;
                heardSecond = second;
                sample(open, now, arrivalNs);
            }
            frames.clear();
        }

        private void sample(Connection open, Snapshot now, long arrivalNs) {
            long age = second - open.sinceSecond();
            boolean sampled = false;
            for (Asked path : open.paths()) {
                PathRequest.Mode mode = path.request().mode();
                if (age % secondsBetween(path.request()) == 0) {
                    sampled |= mode == PathRequest.Mode.SAMPLE;
                    path.selection()
                            .send(
                                    now,
                                    mode == PathRequest.Mode.ON_CHANGE && age % REPEAT_SECONDS != 0,
                                    notification -> open.mapper().notification(notification, arrivalNs));
                }
            }
            if (sampled) {
                open.mapper().flush();
            }
        }

        private Connection connect() {
            PathMapper mapper = new PathMapper(
                    emulated.box().name(),
                    profile,
                    options,
                    directory,
                    new Tally(),
                    frame -> ready.add(frame.arrivedAt(COLLECTOR, frame.arrivalNs())));
            return new Connection(
                    mapper,
                    profile.requests().stream()
                            .map(request -> new Asked(request, select(request)))
                            .toList(),
                    second);
        }

        private Selection select(PathRequest request) {
            Path prefix = Path.newBuilder().setTarget(request.target()).build();
            Query.Rpc rpc = request.mode() == PathRequest.Mode.GET ? Query.Rpc.GET : Query.Rpc.STREAM;
            boolean isListed =
                    emulated.gnmi().capabilities().getSupportedEncodingsList().contains(profile.encoding());
            return emulated.gnmi()
                    .select(new Query(prefix, request.path(), isListed ? profile.encoding() : Encoding.JSON_IETF, rpc));
        }
    }
}
