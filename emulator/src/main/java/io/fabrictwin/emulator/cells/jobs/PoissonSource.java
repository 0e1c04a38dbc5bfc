package io.fabrictwin.emulator.cells.jobs;

import io.fabrictwin.emulator.cells.events.Event;
import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.cells.hosts.Flow;
import io.fabrictwin.emulator.cells.hosts.Hosts;
import io.fabrictwin.emulator.cells.network.Port;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import io.fabrictwin.emulator.scenario.Background;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One port's background traffic. */
public final class PoissonSource extends Event {
    private final SimulationContext context;
    private final Hosts hosts;
    private final Port port;
    private final SplittableRandom random;
    private final Background background;
    private final double meanGapPs;
    private final @Nullable Flow[] flows;
    private boolean stopped;

    public PoissonSource(SimulationContext context, Hosts hosts, Port port, SplittableRandom random) {
        this.context = context;
        this.hosts = hosts;
        this.port = port;
        this.random = random;
        background = context.scenario.background();
        meanGapPs = background.messageBytes() * port.psPerByte / background.load();
        flows = new Flow[context.topology.ports()];
    }

    public void sendLater(long nowPs) {
        context.events.add(this, nowPs + (long) Math.min(Picos.NEVER / 4.0, meanGapPs * random.nextExponential()));
    }

    public void stop() {
        stopped = true;
    }

    @Override
    protected void fire(long nowPs) {
        if (stopped) {
            return;
        }
        int target = (port.id + 1 + random.nextInt(flows.length - 1)) % flows.length;
        Flow flow = flows[target];
        if (flow == null) {
            flow = hosts.open(
                    new Flow.Id(port, context.ports[target], background.trafficClass(), 0), Flow.Listener.NONE);
            flows[target] = flow;
        }
        flow.offer(background.messageBytes(), nowPs);
        sendLater(nowPs);
    }
}
