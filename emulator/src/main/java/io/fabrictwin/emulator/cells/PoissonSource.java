package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.scenario.Background;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One port's background traffic. */
final class PoissonSource extends Event {
    private final Plant plant;
    private final Hosts hosts;
    private final Port port;
    private final SplittableRandom random;
    private final Background background;
    private final double meanGapPs;
    private final @Nullable Flow[] flows;
    private boolean stopped;

    PoissonSource(Plant plant, Hosts hosts, Port port, SplittableRandom random) {
        this.plant = plant;
        this.hosts = hosts;
        this.port = port;
        this.random = random;
        background = plant.scenario.background();
        meanGapPs = background.messageBytes() * port.psPerByte / background.load();
        flows = new Flow[plant.ports.length];
    }

    void sendLater(long nowPs) {
        plant.events.add(this, nowPs + (long) Math.min(Picos.NEVER / 4.0, meanGapPs * random.nextExponential()));
    }

    void stop() {
        stopped = true;
    }

    @Override
    void fire(long nowPs) {
        if (stopped) {
            return;
        }
        int target = (port.id + 1 + random.nextInt(flows.length - 1)) % flows.length;
        Flow flow = flows[target];
        if (flow == null) {
            flow = new Flow(port, plant.ports[target], background.trafficClass());
            flows[target] = flow;
        }
        hosts.offer(flow, background.messageBytes(), nowPs);
        sendLater(nowPs);
    }
}
