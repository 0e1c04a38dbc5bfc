package io.fabrictwin.twin.optics;

import io.fabrictwin.schemas.wire.results.OpticLevel;
import java.time.Duration;

/** One quantity of one lane: its last readings, its usual level, and whether it is past a limit or heading there. */
final class LaneLevel {
    /** The usual level follows a lasting change with this time constant, so a harmless step is forgotten in the end. */
    private static final double FOLLOW_NS = Duration.ofDays(30).toNanos();

    private final Measure measure;
    private float newest;
    private float middle;
    private float oldest;
    private int readings;
    private long readNs;
    private double usual = Double.NaN;
    private double highest = Double.NEGATIVE_INFINITY;
    private OpticLevel.State state = OpticLevel.State.UNKNOWN;

    LaneLevel(Measure measure) {
        this.measure = measure;
    }

    void add(double reading, long arrivalNs) {
        if (arrivalNs <= readNs) {
            return;
        }
        if (readings == 0 || measure.isOff(reading) || measure.isOff(newest)) {
            // Whatever was plugged in meanwhile has a level of its own.
            newest = middle = (float) reading;
            readings = 0;
            usual = Double.NaN;
        }
        oldest = middle;
        middle = newest;
        newest = (float) reading;
        readings = Math.min(3, readings + 1);
        double value = value();
        highest = Math.max(highest, value);
        if (readings == 3) {
            boolean worse = measure.wear() * (value - usual) > 0;
            usual = worse ? usual + (value - usual) * Math.min(1, (double) (arrivalNs - readNs) / FOLLOW_NS) : value;
        }
        readNs = arrivalNs;
    }

    /** The median of the last three readings, so that one bad read of the optic changes nothing. */
    double value() {
        return Math.max(Math.min(newest, middle), Math.min(Math.max(newest, middle), oldest));
    }

    /** NaN until it has been read three times. */
    double usual() {
        return usual;
    }

    double highest() {
        return highest;
    }

    long readNs() {
        return readNs;
    }

    /** It is heading for its limit once it has gone half of the way there. A limit that is not known is NaN. */
    OpticLevel.State judge(double low, double high) {
        double value = value();
        double slack = measure.hysteresis(Double.isNaN(usual) ? value : usual);
        double margin = measure.wear() * ((measure.isLight() ? low : high) - usual);
        double least = measure.leastDrift(usual);
        double enough = Double.isNaN(margin) ? 2 * least : Math.max(least, margin / 2);
        if (measure.isOff(value)) {
            state = OpticLevel.State.OFF;
        } else if (value < low + (state == OpticLevel.State.LOW ? slack : 0)) {
            state = OpticLevel.State.LOW;
        } else if (value > high - (state == OpticLevel.State.HIGH ? slack : 0)) {
            state = OpticLevel.State.HIGH;
        } else if (measure.wear() * (value - usual) >= enough - (state == OpticLevel.State.DRIFTING ? slack : 0)) {
            state = OpticLevel.State.DRIFTING;
        } else {
            state = OpticLevel.State.NORMAL;
        }
        return state;
    }
}
