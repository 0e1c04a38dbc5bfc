package io.fabrictwin.collectors.snmp;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.LaneName;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Reads a box's optics once a minute, which is as often as boxes read them. Not thread-safe. */
final class OpticPoller {
    /** A little under a minute, so that a poll that comes early is not passed over. */
    private static final long EVERY_NS = Duration.ofSeconds(55).toNanos();

    private static final long SENSOR_OK = 1;

    private final Walker walker;
    private final Poller.Context context;
    private OpticSensors known = OpticSensors.NONE;
    private boolean isSurveyed;
    private long dueNs = Long.MIN_VALUE;

    OpticPoller(Walker walker, Poller.Context context) {
        this.walker = walker;
        this.context = context;
    }

    /** Has the next poll find the sensors anew. */
    void distrustNames() {
        isSurveyed = false;
    }

    /** An agent that does not answer for its sensors costs the optics until the next survey, and not the counters. */
    List<Frame> poll(Agent agent, Survey survey) {
        long nowNs = context.clockNs().getAsLong();
        if (nowNs < dueNs) {
            return List.of();
        }
        dueNs = nowNs + EVERY_NS;
        FrameBuilder frame = new FrameBuilder(context.device());
        try {
            if (!isSurveyed) {
                isSurveyed = true;
                known = OpticSensors.read(agent, walker, survey, context.problems());
            }
            return known.sensors().isEmpty()
                    ? List.of()
                    : frames(
                            walker.walk(
                                    agent,
                                    List.of(known.mib().value(), known.mib().status())),
                            frame);
        } catch (IOException e) {
            known = OpticSensors.NONE;
            context.problems().accept("its optics could not be read: " + e.getMessage());
            return List.of();
        }
    }

    private List<Frame> frames(Walker.Table values, FrameBuilder frame) {
        long nowNs = context.clockNs().getAsLong();
        List<Frame> frames = new ArrayList<>();
        for (OpticSensors.Sensor sensor : known.sensors()) {
            Long value = SensorMib.signed(values.value(known.mib().value(), sensor.index()));
            if (value != null
                    && Objects.requireNonNullElse(values.number(known.mib().status(), sensor.index()), SENSOR_OK)
                            == SENSOR_OK) {
                put(sensor, value, nowNs, frame);
            }
            if (frame.isFull()) {
                frames.add(frame.build("", nowNs));
            }
        }
        if (!frame.isEmpty()) {
            frames.add(frame.build("", nowNs));
        }
        frames.forEach(built -> context.tally().mapped(built.valueCount()));
        return frames;
    }

    private static void put(OpticSensors.Sensor sensor, long value, long nowNs, FrameBuilder frame) {
        OpticSensors.Module module = sensor.module();
        String name = new LaneName(module.port(), sensor.lane()).toString();
        frame.put(Kind.OPTIC, name, nowNs, sensor.metric(), sensor.convert(value));
        Metric low = sensor.metric().lowLimit();
        Metric high = sensor.metric().highLimit();
        if (low != null && sensor.limits().low() != null) {
            frame.put(
                    Kind.OPTIC, name, nowNs, low, sensor.convert(sensor.limits().low()));
        }
        if (high != null && sensor.limits().high() != null) {
            frame.put(
                    Kind.OPTIC,
                    name,
                    nowNs,
                    high,
                    sensor.convert(sensor.limits().high()));
        }
        if (!module.serial().isEmpty()) {
            frame.put(Kind.OPTIC, module.port(), nowNs, Metric.SERIAL, module.serial());
        }
        if (!module.part().isEmpty()) {
            frame.put(Kind.OPTIC, module.port(), nowNs, Metric.PART, module.part());
        }
    }
}
