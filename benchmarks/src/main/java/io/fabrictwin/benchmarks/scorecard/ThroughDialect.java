package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.collectors.files.Recordings;
import io.fabrictwin.collectors.gnmi.decode.PathMapper;
import io.fabrictwin.collectors.gnmi.profile.GnmiProfile;
import io.fabrictwin.collectors.gnmi.profile.PathRequest;
import io.fabrictwin.collectors.gnmi.state.MappingOptions;
import io.fabrictwin.collectors.names.Directory;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.emulator.cells.Simulation;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.dialect.EmulatedBox;
import io.fabrictwin.emulator.dialect.Layout;
import io.fabrictwin.emulator.dialect.fboss.FbossBox;
import io.fabrictwin.emulator.dialect.model.Query;
import io.fabrictwin.emulator.dialect.model.Selection;
import io.fabrictwin.emulator.dialect.model.Snapshot;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.gnmi.wire.Encoding;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.telemetry.Tick;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;

/**
 * Plays a trial's telemetry to emulated boxes of one vendor, and reads them with that vendor's collector. The boxes and
 * the collector run a hundred times slower than the engine, so that a sample of 100 ms is their usual 10 s, and their
 * own timers, such as a watermark a minute, apply as they are. What comes out is put back on the engine's clock.
 */
final class ThroughDialect {
    private static final String COLLECTOR = "scorecard";
    private static final long SLOWER = 100;
    private static final long INTERVAL_NS = SLOWER * Sketch.PERIOD_NS;

    /** A vendor has names only for real speeds. The true ones are put back afterwards, as a config would give them. */
    private static final long NAMED_PORT_BPS = 400_000_000_000L;

    private static final Duration BETWEEN_GETS = Duration.ofMinutes(1);

    private final Topology topology;
    private final Consumer<Telemetry> out;

    private ThroughDialect(Topology topology, Consumer<Telemetry> out) {
        this.topology = topology;
        this.out = out;
    }

    /** {@code scratch} is an empty folder. */
    static List<Telemetry> read(Dialect dialect, Topology topology, List<Telemetry> telemetry, Path scratch)
            throws IOException {
        List<Telemetry> read = new ArrayList<>();
        ThroughDialect through = new ThroughDialect(topology, read::add);
        if (dialect == Dialect.FBOSS) {
            through.fromFiles(telemetry, scratch);
        } else {
            through.byGnmi(dialect, telemetry);
        }
        return read;
    }

    private void fromFiles(List<Telemetry> telemetry, Path scratch) throws IOException {
        List<FbossBox> boxes = FbossBox.all(topology, false);
        Map<String, StringBuilder> printed = new TreeMap<>();
        for (Telemetry record : telemetry) {
            if (record instanceof Frame frame) {
                FbossBox box = boxes.get(topology.part(frame.device()).index());
                box.poll(slowed(frame));
                printed.computeIfAbsent(frame.device(), device -> new StringBuilder())
                        .append(box.print());
            }
        }
        List<Path> files = new ArrayList<>();
        for (Map.Entry<String, StringBuilder> device : printed.entrySet()) {
            files.add(Files.writeString(scratch.resolve(device.getKey() + ".json"), device.getValue()));
        }
        try (TelemetrySource source = Recordings.open(files, null)) {
            for (Telemetry record = source.next(); record != null; record = source.next()) {
                if (record instanceof Tick tick) {
                    out.accept(new Tick(COLLECTOR, faster(tick.arrivalNs()), tick.windowNs() / SLOWER, tick.type()));
                } else if (record instanceof Frame frame) {
                    restore(frame);
                }
            }
        }
    }

    private void byGnmi(Dialect dialect, List<Telemetry> telemetry) {
        GnmiProfile profile = GnmiProfile.REGISTRY.find(dialect.name().toLowerCase(Locale.ROOT));
        Directory directory = new Directory();
        Map<String, Consumer<Frame>> boxes = new HashMap<>();
        for (EmulatedBox box : dialect.boxes(topology, Layout.ONE_CHIP_PER_BOX, Dialect.IdleVoqs.NONE)) {
            PathMapper mapper = new PathMapper(
                    box.box().name(), profile, MappingOptions.DEFAULT, directory, new Tally(), this::restore);
            boxes.put(topology.deviceName(box.box().devices().get(0)), new Subscription(box, profile, mapper));
        }
        for (Telemetry record : telemetry) {
            if (record instanceof Frame frame) {
                Objects.requireNonNull(boxes.get(frame.device())).accept(slowed(frame));
            } else if (record instanceof Tick tick) {
                out.accept(new Tick(COLLECTOR, tick.arrivalNs(), tick.windowNs(), tick.type()));
            }
        }
    }

    /** The collector's subscription to one box, which answers at each sample that the engine gave. */
    private static final class Subscription implements Consumer<Frame> {
        private final EmulatedBox box;
        private final GnmiProfile profile;
        private final PathMapper mapper;
        private final List<Selection> selections = new ArrayList<>();
        private int sample;

        Subscription(EmulatedBox box, GnmiProfile profile, PathMapper mapper) {
            this.box = box;
            this.profile = profile;
            this.mapper = mapper;
        }

        @Override
        public void accept(Frame frame) {
            Snapshot now = device -> frame;
            box.gnmi().tick(now);
            if (sample == 0) {
                profile.requests().forEach(request -> selections.add(select(request)));
            }
            for (int path = 0; path < selections.size(); path++) {
                PathRequest request = profile.requests().get(path);
                Duration between = request.mode() == PathRequest.Mode.GET ? BETWEEN_GETS : request.atLeast();
                if (sample % Math.max(1, between.toNanos() / INTERVAL_NS) == 0) {
                    selections
                            .get(path)
                            .send(
                                    now,
                                    request.mode() == PathRequest.Mode.ON_CHANGE && sample > 0,
                                    notification -> mapper.notification(notification, frame.arrivalNs()));
                }
            }
            mapper.flush();
            sample++;
        }

        private Selection select(PathRequest request) {
            boolean isListed =
                    box.gnmi().capabilities().getSupportedEncodingsList().contains(profile.encoding());
            return box.gnmi()
                    .select(new Query(
                            io.fabrictwin.gnmi.wire.Path.newBuilder()
                                    .setTarget(request.target())
                                    .build(),
                            request.path(),
                            isListed ? profile.encoding() : Encoding.JSON_IETF,
                            request.mode() == PathRequest.Mode.GET ? Query.Rpc.GET : Query.Rpc.STREAM));
        }
    }

    /** A device's clock stays as wrong as it was. */
    private static Frame slowed(Frame frame) {
        long arrivalNs = Simulation.EPOCH_NS + SLOWER * (frame.arrivalNs() - Simulation.EPOCH_NS);
        return copy(frame, timeNs -> timeNs - frame.arrivalNs() + arrivalNs, NAMED_PORT_BPS, 0)
                .build(frame.collector(), arrivalNs);
    }

    private void restore(Frame frame) {
        out.accept(copy(frame, ThroughDialect::faster, topology.portSpeedBps(0), topology.linkSpeedBps(0))
                .build(COLLECTOR, faster(frame.arrivalNs())));
    }

    private static long faster(long timeNs) {
        return Simulation.EPOCH_NS + (timeNs - Simulation.EPOCH_NS) / SLOWER;
    }

    /** With other times and speeds. A link speed of 0 leaves links their own. */
    private static FrameBuilder copy(Frame frame, LongUnaryOperator time, long portBps, long linkBps) {
        FrameBuilder copy = new FrameBuilder(frame.device());
        for (Readings table : frame.tables()) {
            Kind kind = table.kind();
            long speedBps = kind == Kind.PORT ? portBps : kind == Kind.LINK ? linkBps : 0;
            List<Metric> metrics = Metric.of(kind).stream()
                    .filter(metric -> table.has(metric)
                            && metric != Metric.STATUS_LAG_S
                            && (metric != Metric.SPEED_BPS || speedBps == 0))
                    .toList();
            for (int row = 0; row < table.rows(); row++) {
                long timeNs = time.applyAsLong(table.timeNs(row));
                for (Metric metric : metrics) {
                    if (table.has(row, metric) && metric.type() == Metric.Type.TEXT) {
                        copy.put(kind, table.name(row), timeNs, metric, table.text(row, metric));
                    } else if (table.has(row, metric)) {
                        copy.put(kind, table.name(row), timeNs, metric, table.number(row, metric));
                    }
                }
                if (speedBps > 0 && table.has(row, Metric.UP)) {
                    copy.put(kind, table.name(row), timeNs, Metric.SPEED_BPS, speedBps);
                }
            }
        }
        return copy;
    }
}
