package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.schemas.fabric.FabricSettings;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * One scenario, drawn from its name alone.
 *
 * @param yaml as {@code simulate --scenario} reads it
 */
record Trial(String name, String yaml) {
    private static final int WINDOWS = 30;
    private static final int FORECAST_WINDOWS = 150;

    /** The share by which an operator's figure for the idle latency may be off. */
    private static final double BASE_LATENCY_ERROR = 0.03;

    static Trial of(Family family, int index) {
        String name = family.label() + "-" + index;
        Sketch sketch = new Sketch(random(name), index, WINDOWS);
        if (family.isHeldOut()) {
            HeldOutTraffic.add(family, sketch);
        } else {
            OpenTraffic.add(family, sketch);
        }
        return new Trial(name, sketch.yaml());
    }

    static Trial periodic(int index) {
        String name = "periodic-" + index;
        Sketch sketch = new Sketch(random(name), index, FORECAST_WINDOWS);
        OpenTraffic.periodic(sketch);
        return new Trial(name, sketch.yaml());
    }

    /** Neighbouring seeds give {@link Random} nearly the same first draws, so the name's hash is mixed first. */
    static Random random(String name) {
        return new Random(new SplittableRandom(name.hashCode()).nextLong());
    }

    Scenario scenario() {
        return ScenarioFile.parse(name, yaml);
    }

    /** The two figures that a config can hold. The twin is told no other constant of the hardware. */
    FabricSettings told(FabricSettings exact) {
        double error = random(name + " told").nextDouble(-BASE_LATENCY_ERROR, BASE_LATENCY_ERROR);
        long baseNs = Math.round(Objects.requireNonNull(exact.baseLatencyNs()) * (1 + error));
        return new FabricSettings(exact.transport(), baseNs, exact.pauseThresholdBytes(), List.of());
    }
}
