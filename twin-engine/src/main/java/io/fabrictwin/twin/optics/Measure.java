package io.fabrictwin.twin.optics;

import io.fabrictwin.schemas.catalogue.Metric;
import java.util.List;

/** What an optic measures of itself, and how much change in it matters. */
enum Measure {
    RX(Metric.RX_POWER_DBM),
    TX(Metric.TX_POWER_DBM),
    BIAS(Metric.BIAS_MA),
    TEMPERATURE(Metric.TEMPERATURE_C);

    static final List<Measure> ALL = List.of(values());

    /** A receiver with no light reads its own noise, which is below this. */
    private static final double NO_LIGHT_DBM = -30;

    final Metric metric;

    Measure(Metric metric) {
        this.metric = metric;
    }

    boolean isOff(double value) {
        return isLight() ? value <= NO_LIGHT_DBM : this == BIAS && value <= 0;
    }

    boolean isLight() {
        return this == RX || this == TX;
    }

    /** Which way it goes as an optic wears: light falls, and the laser takes more current to make it. */
    int wear() {
        return isLight() ? -1 : 1;
    }

    /** The least change that is not put down to temperature or to the sensor. Temperature itself follows the room. */
    double leastDrift(double usual) {
        return isLight() ? 1.5 : this == BIAS ? 0.15 * usual : Double.POSITIVE_INFINITY;
    }

    /** How far a level must come back before its state ends. */
    double hysteresis(double usual) {
        return this == TEMPERATURE ? 2 : leastDrift(usual) / 3;
    }
}
