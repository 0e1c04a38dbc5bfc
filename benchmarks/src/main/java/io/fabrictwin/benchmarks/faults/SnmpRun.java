package io.fabrictwin.benchmarks.faults;

import io.fabrictwin.collectors.snmp.Agent;
import io.fabrictwin.collectors.snmp.Poller;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.dialect.EmulatedBox;
import io.fabrictwin.emulator.dialect.MibReading;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.snmp4j.PDU;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.VariableBinding;

/** A scenario on the virtual clock, offered as an EOS box's MIBs and read by the SNMP collector. */
final class SnmpRun implements TelemetrySource {
    private final VirtualRun run;
    private final Map<String, EmulatedBox> boxes = new HashMap<>();
    private final Map<String, Poller> pollers = new HashMap<>();
    private final Queue<Telemetry> ready = new ArrayDeque<>();
    private long nowNs;

    SnmpRun(Scenario scenario) {
        run = new VirtualRun(scenario);
        for (EmulatedBox box :
                Dialect.EOS.boxes(scenario.topology(), Dialect.EOS.usualLayout(), Dialect.IdleVoqs.NONE)) {
            String name = box.box().name();
            boxes.put(name, box);
            pollers.put(
                    name, Poller.of(name, Duration.ofNanos(scenario.telemetry().periodNs()), () -> nowNs));
        }
    }

    @Override
    public @Nullable Telemetry next() throws IOException {
        for (Telemetry record; ready.isEmpty() && (record = run.next()) != null; ) {
            if (record instanceof Frame frame) {
                nowNs = frame.arrivalNs();
                MibReading reading = new MibReading(
                        Objects.requireNonNull(boxes.get(frame.device())).mib().variables(device -> frame));
                Objects.requireNonNull(pollers.get(frame.device()))
                        .poll(new ReadAgent(reading), false)
                        .forEach(polled -> ready.add(polled.arrivedAt(frame.collector(), nowNs)));
            } else {
                ready.add(record);
            }
        }
        return ready.poll();
    }

    @Override
    public FabricSettings settings() {
        return FabricSettings.DEFAULT;
    }

    @Override
    public double progress() {
        return run.progress();
    }

    @Override
    public void close() {}

    private record ReadAgent(MibReading reading) implements Agent {
        @Override
        public PDU get(List<OID> oids) {
            return reading.answer(request(PDU.GET, oids));
        }

        @Override
        public PDU getBulk(List<OID> after, int repetitions) {
            PDU request = request(PDU.GETBULK, after);
            request.setMaxRepetitions(repetitions);
            return reading.answer(request);
        }

        private static PDU request(int type, List<OID> oids) {
            return new PDU(type, oids.stream().map(VariableBinding::new).toList());
        }
    }
}
