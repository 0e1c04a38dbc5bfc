package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.FixedPoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.LaneName;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.IntStream;

/** A device's optics on the cables that the script dims. All others are sound, and are left out of its frames. */
final class DimmedOptics {
    /** Dirt covers one fibre of the connector. */
    private static final int DIRTY_LANE = 2;

    private record Optic(Kind kind, int index, Endpoint end) {}

    private final Traffic traffic;
    private final Script script;
    private final Set<Optic> optics = new LinkedHashSet<>();

    DimmedOptics(Topology topology, Traffic traffic, Script script, int device) {
        this.traffic = traffic;
        this.script = script;
        for (Fault fault : script.faults()) {
            int index = fault.part().index();
            if (fault.type() == Fault.Type.DIM && fault.part().kind() == Kind.LINK) {
                IntStream.of(index, Topology.peerOf(index))
                        .filter(end -> topology.deviceOf(end) == device)
                        .forEach(end -> optics.add(new Optic(Kind.LINK, end, topology.endpoint(end))));
            } else if (fault.type() == Fault.Type.DIM && topology.leafOf(index) == device) {
                optics.add(new Optic(
                        Kind.PORT, index, new Endpoint(topology.deviceName(device), topology.portName(index))));
            }
        }
    }

    void write(long timeNs, FrameBuilder frame) {
        for (Optic optic : optics) {
            String name = optic.end().name();
            frame.put(Kind.OPTIC, name, timeNs, Metric.SERIAL, SoundOptic.serial(optic.end()));
            SoundOptic.LIMITS.forEach(
                    (limit, value) -> frame.put(Kind.OPTIC, name, timeNs, limit, FixedPoint.of(value)));
            for (int lane = 1; lane <= SoundOptic.LANES; lane++) {
                for (Metric metric : SoundOptic.OF_LANES) {
                    double sound = SoundOptic.level(metric, optic.end(), lane, timeNs);
                    frame.put(
                            Kind.OPTIC,
                            new LaneName(name, lane).toString(),
                            timeNs,
                            metric,
                            FixedPoint.of(metric == Metric.RX_POWER_DBM ? received(optic, lane, sound) : sound));
                }
            }
        }
    }

    private double received(Optic optic, int lane, double soundDbm) {
        Condition now = traffic.condition();
        if (optic.kind() == Kind.LINK ? !now.linkIsUp(optic.index()) : !now.portIsUp(optic.index())) {
            return FixedPoint.DARK_DBM;
        }
        return soundDbm
                - script.faults().stream()
                        .filter(fault -> lane == DIRTY_LANE
                                && fault.part().kind() == optic.kind()
                                && fault.part().index() == optic.index())
                        .mapToDouble(fault -> fault.lightLostDbAt(script.scriptNs(traffic.nowNs())))
                        .sum();
    }
}
