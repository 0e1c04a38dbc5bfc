package io.fabrictwin.twin.optics;

import io.fabrictwin.schemas.catalogue.FixedPoint;
import io.fabrictwin.schemas.catalogue.LaneName;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.wire.results.OpticLevel;
import io.fabrictwin.schemas.wire.results.OpticWindow;
import java.time.Duration;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One optic: what its box has said of it, and whether its light or bias is past its limit, or heading there. */
final class OpticAssessment {
    private static final int MAX_LANES = 16;

    /** A lane that never had more light than this may have no fibre on it. */
    private static final double SURELY_LIT_DBM = -20;

    private static final long STALE_NS = Duration.ofMinutes(15).toNanos();

    private static final class Lane {
        final Map<Measure, LaneLevel> levels = new TreeMap<>();
        final Map<Metric, Double> limits = new TreeMap<>();
    }

    private final NavigableMap<Integer, Lane> lanes = new TreeMap<>();
    private final FecHistogram fec = new FecHistogram();
    private String serial = "";
    private String part = "";
    private boolean degraded;

    /** Another serial is another optic, whose levels are not held against the last one's. */
    void identify(Readings optics, int row) {
        String given =
                optics.has(row, Metric.SERIAL) ? optics.text(row, Metric.SERIAL).strip() : "";
        if (!given.isEmpty() && !given.equals(serial)) {
            if (!serial.isEmpty()) {
                lanes.values().forEach(lane -> lane.levels.clear());
                degraded = false;
            }
            serial = given;
        }
        part = optics.has(row, Metric.PART) ? optics.text(row, Metric.PART).strip() : part;
    }

    void add(int number, Readings optics, int row, long arrivalNs) {
        if (lanes.size() > MAX_LANES && !lanes.containsKey(number)) {
            return;
        }
        Lane lane = lanes.computeIfAbsent(number, unused -> new Lane());
        for (Measure measure : Measure.ALL) {
            if (optics.has(row, measure.metric)) {
                lane.levels
                        .computeIfAbsent(measure, LaneLevel::new)
                        .add(FixedPoint.toDouble(optics.number(row, measure.metric)), arrivalNs);
            }
            learnLimit(lane, measure.metric.lowLimit(), optics, row);
            learnLimit(lane, measure.metric.highLimit(), optics, row);
        }
    }

    private static void learnLimit(Lane lane, @Nullable Metric limit, Readings optics, int row) {
        if (limit != null && optics.has(row, limit)) {
            lane.limits.put(limit, FixedPoint.toDouble(optics.number(row, limit)));
        }
    }

    FecHistogram fec() {
        return fec;
    }

    /** Returns whether nothing is left of it. */
    boolean remove(int lane) {
        lanes.remove(lane);
        return lanes.isEmpty();
    }

    /** What a port's state says of its optic's use. */
    enum Use {
        UP,
        DOWN,
        SHUT,
        UNKNOWN
    }

    /** An optic in a port that is down may have no fibre yet, so it is degraded only if it was so before. */
    OpticWindow.Builder assess(Use use, long nowNs) {
        OpticWindow.Builder optic = OpticWindow.newBuilder().setSerial(serial).setPart(part);
        worst(Measure.RX, use, nowNs).ifPresent(optic::setRxDbm);
        worst(Measure.TX, use, nowNs).ifPresent(optic::setTxDbm);
        worst(Measure.BIAS, use, nowNs).ifPresent(optic::setBiasMa);
        worst(Measure.TEMPERATURE, use, nowNs).ifPresent(optic::setTemperatureC);
        fec.worstSymbols(nowNs).ifPresent(optic::setFecWorstSymbols);
        if (optic.hasRxDbm() || optic.hasTxDbm() || optic.hasBiasMa()) {
            degraded = Stream.of(optic.getRxDbm(), optic.getTxDbm(), optic.getBiasMa())
                            .anyMatch(OpticLevels::isBad)
                    && use != Use.SHUT
                    && (degraded || use != Use.DOWN);
        }
        return optic.setDegraded(degraded && use != Use.SHUT);
    }

    private Optional<OpticLevel> worst(Measure measure, Use use, long nowNs) {
        // Unless the port is up with no better lane, faint light that never was more is an unused receiver's noise.
        boolean faintIsOff =
                measure.isLight() && (use != Use.UP || lanes.values().stream().anyMatch(lane -> wasLit(lane, measure)));
        OpticLevel.Builder worst = null;
        OpticLevel.Builder darkened = null;
        for (Map.Entry<Integer, Lane> lane : lanes.entrySet()) {
            LaneLevel level = lane.getValue().levels.get(measure);
            if (level != null && nowNs - level.readNs() <= STALE_NS) {
                OpticLevel.Builder judged = judge(lane.getValue(), measure, level);
                if (faintIsOff && !wasLit(lane.getValue(), measure)) {
                    judged.setState(OpticLevel.State.OFF);
                }
                if (lane.getKey() != LaneName.WHOLE) {
                    judged.setLane(lane.getKey());
                }
                worst = worst == null || isWorse(judged, worst, measure) ? judged : worst;
                if (measure.isLight()
                        && judged.getState() == OpticLevel.State.OFF
                        && wasLit(lane.getValue(), measure)) {
                    darkened = judged;
                }
            }
        }
        // A lane that has lost its light is worse than those that are well.
        return Optional.ofNullable(
                        darkened != null && worst != null && worst.getState() == OpticLevel.State.NORMAL
                                ? darkened
                                : worst)
                .map(OpticLevel.Builder::build);
    }

    private OpticLevel.Builder judge(Lane lane, Measure measure, LaneLevel level) {
        double low = limit(lane, measure.metric.lowLimit());
        double high = limit(lane, measure.metric.highLimit());
        // An optic whose maker set no thresholds reads as zeros.
        if (low >= high || (high <= 0 && !measure.isLight())) {
            low = high = Double.NaN;
        }
        OpticLevel.State state = level.judge(low, high);
        OpticLevel.Builder judged = OpticLevel.newBuilder().setState(state).setValue(level.value());
        double limit =
                state == OpticLevel.State.LOW || (measure.isLight() && state != OpticLevel.State.HIGH) ? low : high;
        if (!Double.isNaN(limit)) {
            judged.setLimit(limit);
        }
        return Double.isNaN(level.usual()) || measure == Measure.TEMPERATURE ? judged : judged.setUsual(level.usual());
    }

    private static boolean isWorse(OpticLevel.Builder one, OpticLevel.Builder other, Measure measure) {
        if (one.getState() != other.getState()) {
            return one.getStateValue() > other.getStateValue();
        }
        int way = one.getState() == OpticLevel.State.LOW
                ? -1
                : one.getState() == OpticLevel.State.HIGH ? 1 : measure.wear();
        return way * (one.getValue() - other.getValue()) > 0;
    }

    private boolean wasLit(Lane lane, Measure measure) {
        LaneLevel level = lane.levels.get(measure);
        return level != null
                && !measure.isOff(level.highest())
                && (level.highest() > SURELY_LIT_DBM || level.highest() > limit(lane, measure.metric.lowLimit()));
    }

    private double limit(Lane lane, @Nullable Metric metric) {
        Lane whole = lanes.getOrDefault(LaneName.WHOLE, lane);
        return metric == null
                ? Double.NaN
                : lane.limits.getOrDefault(metric, whole.limits.getOrDefault(metric, Double.NaN));
    }
}
