package io.fabrictwin.emulator.cells.network;

import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.emulator.truth.Latency;
import io.fabrictwin.emulator.truth.TruthWindow;
import io.fabrictwin.schemas.catalogue.Endpoint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.HdrHistogram.Histogram;

/** The totals of a run, and its latency. */
public final class RunTotals {
    private static final int DIGITS = 3;
    private static final int PORT_DIGITS = 2;

    /** A histogram takes some 20 kB, so larger fabrics go without one for each port. */
    static final int MAX_PORTS_WITH_LATENCY = 5000;

    public long cells;
    public double cellsLost;
    public long sentBytes;
    public long deliveredBytes;
    public long lostBytes;
    public long reorderedPackets;
    public long pausedPs;

    private final Histogram window = new Histogram(DIGITS);
    private final Histogram earlier = new Histogram(DIGITS);
    private final Histogram[] byPort;

    RunTotals(int ports, boolean eachPort) {
        byPort = new Histogram[eachPort && ports <= MAX_PORTS_WITH_LATENCY ? ports : 0];
        Arrays.setAll(byPort, unused -> new Histogram(PORT_DIGITS));
    }

    public void recordLatency(Port port, long latencyPs) {
        long latencyNs = Picos.toNs(latencyPs);
        window.recordValue(latencyNs);
        if (port.id < byPort.length) {
            byPort[port.id].recordValue(latencyNs);
        }
    }

    /** The latency since the last call. */
    public Latency closeWindow() {
        Latency latency = Latency.of(window);
        earlier.add(window);
        window.reset();
        return latency;
    }

    public List<TruthWindow.PortTruth> closePorts(Topology topology) {
        List<TruthWindow.PortTruth> ports = new ArrayList<>();
        for (int port = 0; port < byPort.length; port++) {
            if (byPort[port].getTotalCount() > 0) {
                Endpoint name = topology.portEndpoint(port);
                ports.add(new TruthWindow.PortTruth(name.device(), name.name(), Latency.of(byPort[port])));
                byPort[port].reset();
            }
        }
        return ports;
    }

    public Latency wholeRun() {
        Histogram all = earlier.copy();
        all.add(window);
        return Latency.of(all);
    }
}
