package io.fabrictwin.twin.optics;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.LaneName;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.wire.results.OpticWindow;
import io.fabrictwin.twin.rates.DeviceView;
import io.fabrictwin.twin.rates.EntityTable;
import io.fabrictwin.twin.time.Window;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One device's optics, each under the name of its port or link, or of their faceplate. */
public final class DeviceOptics {
    private static final int MAX_OPTICS = 4096;
    private static final long ROW_EVERY_NS = Duration.ofMinutes(1).toNanos();
    private static final long FORGET_NS = Duration.ofHours(1).toNanos();

    private static final class Optic {
        final OpticAssessment assessment = new OpticAssessment();
        OpticWindow last = OpticWindow.getDefaultInstance();
        long readNs;
        long rowMinute = Long.MIN_VALUE;
        boolean isRead;
    }

    private final String device;
    private final Map<String, Optic> optics = new TreeMap<>();
    private final Map<String, String> faceplates = new TreeMap<>();

    public DeviceOptics(String device) {
        this.device = device;
    }

    /** Takes a window's frames, in any order. */
    public void read(List<Frame> frames) {
        frames.stream().sorted(Comparator.comparingLong(Frame::arrivalNs)).forEach(this::read);
    }

    private void read(Frame frame) {
        learnFaceplates(frame.readings(Kind.PORT));
        learnFaceplates(frame.readings(Kind.LINK));
        Readings levels = frame.readings(Kind.OPTIC);
        for (String name : levels.gone()) {
            LaneName lane = LaneName.parse(name);
            optics.computeIfPresent(
                    lane.port(),
                    (port, optic) ->
                            lane.number() == LaneName.WHOLE || optic.assessment.remove(lane.number()) ? null : optic);
        }
        for (int row = 0; row < levels.rows() && (levels.has(Metric.SERIAL) || levels.has(Metric.PART)); row++) {
            Optic optic = touch(LaneName.parse(levels.name(row)), frame);
            if (optic != null) {
                optic.assessment.identify(levels, row);
            }
        }
        for (int row = 0; row < levels.rows(); row++) {
            LaneName lane = LaneName.parse(levels.name(row));
            Optic optic = touch(lane, frame);
            if (optic != null) {
                optic.assessment.add(lane.number(), levels, row, frame.arrivalNs());
            }
        }
        Readings bins = frame.readings(Kind.FEC_BIN);
        for (int row = 0; row < bins.rows(); row++) {
            LaneName bin = LaneName.parse(bins.name(row));
            Optic optic = touch(bin, frame);
            if (optic != null && bins.has(row, Metric.CODEWORDS)) {
                optic.assessment.fec().add(bin.number(), bins.number(row, Metric.CODEWORDS), frame.arrivalNs());
            }
        }
    }

    private void learnFaceplates(Readings ends) {
        ends.gone().forEach(faceplates::remove);
        for (int row = 0; ends.has(Metric.FACEPLATE) && row < ends.rows(); row++) {
            if (ends.has(row, Metric.FACEPLATE) && faceplates.size() < 2 * MAX_OPTICS) {
                faceplates.put(ends.name(row), ends.text(row, Metric.FACEPLATE));
            }
        }
    }

    private @Nullable Optic touch(LaneName name, Frame frame) {
        Optic optic = optics.size() < MAX_OPTICS
                ? optics.computeIfAbsent(name.port(), unused -> new Optic())
                : optics.get(name.port());
        if (optic != null) {
            optic.readNs = frame.arrivalNs();
            optic.isRead = true;
        }
        return optic;
    }

    /** Judges those that were read, and gives out the rows that are due. */
    public void assess(Window window, DeviceView view, Consumer<OpticWindow> rows) {
        optics.values().removeIf(optic -> window.endNs() - optic.readNs > FORGET_NS);
        optics.forEach((port, optic) -> {
            if (!optic.isRead) {
                return;
            }
            optic.isRead = false;
            OpticWindow now = optic.assessment
                    .assess(use(port, view), window.endNs())
                    .setDevice(device)
                    .setPort(port)
                    .build();
            long minute = Math.floorDiv(window.endNs(), ROW_EVERY_NS);
            if (minute != optic.rowMinute || !states(now).equals(states(optic.last))) {
                optic.rowMinute = minute;
                rows.accept(now);
            }
            optic.last = now;
        });
    }

    List<OpticWindow> degraded() {
        return optics.values().stream()
                .map(optic -> optic.last)
                .filter(OpticWindow::getDegraded)
                .toList();
    }

    /** The optic that a port or link goes through, as it was last judged. */
    @Nullable
    OpticWindow of(String end) {
        Optic optic = optics.getOrDefault(end, optics.get(faceplates.getOrDefault(end, end)));
        return optic == null ? null : optic.last;
    }

    String faceplate(String end) {
        return faceplates.getOrDefault(end, "");
    }

    List<String> behind(String faceplate) {
        return faceplates.keySet().stream()
                .filter(end -> faceplate.equals(faceplates.get(end)))
                .toList();
    }

    /** That of its busiest end. */
    private OpticAssessment.Use use(String port, DeviceView view) {
        return (view.ports().row(port) >= 0 || view.links().row(port) >= 0 ? List.of(port) : behind(port))
                .stream()
                        .map(end -> use(view.links().row(end) >= 0 ? view.links() : view.ports(), end))
                        .min(Comparator.naturalOrder())
                        .orElse(OpticAssessment.Use.UNKNOWN);
    }

    /** A link that is out of service and still up keeps its light, and is still judged. */
    private static OpticAssessment.Use use(EntityTable table, String end) {
        int row = table.row(end);
        double up = row < 0 ? Double.NaN : table.level(row, Metric.UP);
        if (Double.isNaN(up)) {
            return OpticAssessment.Use.UNKNOWN;
        }
        return up == 1
                ? OpticAssessment.Use.UP
                : table.level(row, Metric.ENABLED) == 0 ? OpticAssessment.Use.SHUT : OpticAssessment.Use.DOWN;
    }

    private static List<Object> states(OpticWindow optic) {
        return List.of(
                optic.getDegraded(),
                optic.getSerial(),
                optic.getRxDbm().getState(),
                optic.getTxDbm().getState(),
                optic.getBiasMa().getState(),
                optic.getTemperatureC().getState());
    }
}
