package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.cells.hosts.Hosts;
import io.fabrictwin.emulator.cells.network.Port;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import io.fabrictwin.emulator.cells.scheduled.ScheduledFabric;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.util.List;
import java.util.SplittableRandom;

/** Refuses what a design cannot carry, and jobs that a fault which is there from start to end would never let finish. */
final class Feasibility {
    /** An Ultra Ethernet flow takes four times the memory of the others. */
    private static final int MAX_UEC_FLOWS = 3_000_000;

    private Feasibility() {}

    static void require(Scenario scenario, JobPlans plans) {
        requireDesignFits(scenario, plans);
        if (scenario.durationNs() != Scenario.NEVER) {
            return;
        }
        List<Fault> lasting = scenario.faults().stream()
                .filter(fault -> fault.atNs() == 0 && fault.endNs() == Scenario.NEVER)
                .filter(fault -> fault.type() != Fault.Type.FLAP)
                .toList();
        SimulationContext context = new SimulationContext(
                scenario.withFaults(lasting).withTransport(Transport.SCHEDULED), false, false, new SplittableRandom(0));
        Hosts hosts = new Hosts(context);
        new FaultInjector(context, hosts, new ScheduledFabric(context, hosts)).start();
        plans.all()
                .forEach(plan -> plan.forEachPath(
                        (from, to) -> requirePath(context, plan.job, context.ports[from], context.ports[to])));
    }

    /** Counts background traffic's too. */
    static long flows(Scenario scenario, JobPlans plans) {
        long ports = scenario.background().load() > 0 ? scenario.topology().ports() : 0;
        return plans.flows() + ports * (ports - 1);
    }

    private static void requireDesignFits(Scenario scenario, JobPlans plans) {
        Transport transport = scenario.transport();
        Long queueBytes = scenario.ethernet().queueBytes();
        int packetBytes = scenario.hardware().packetBytes();
        if (scenario.isLossy() && queueBytes != null && queueBytes < 2L * packetBytes) {
            throw new BadInputException(transport.label() + " cannot carry packets of " + packetBytes
                    + " bytes through queues of " + queueBytes + "; queue-bytes must hold two packets");
        }
        if (transport == Transport.UEC && flows(scenario, plans) > MAX_UEC_FLOWS) {
            throw new BadInputException("uec is simulated with at most " + MAX_UEC_FLOWS
                    + " flows, and this traffic has " + flows(scenario, plans) + "; use fewer ports or queue pairs");
        }
    }

    private static void requirePath(SimulationContext context, Job job, Port from, Port to) {
        Topology topology = context.topology;
        if (!from.up || !to.up) {
            throw cannotFinish(job, "its port " + topology.portEndpoint(from.up ? to.id : from.id) + " is down");
        }
        if (!to.drains()) {
            throw cannotFinish(job, "its port " + topology.portEndpoint(to.id) + " takes nothing");
        }
        if (!context.routes.connects(from.leaf, to.leaf)) {
            throw cannotFinish(
                    job,
                    "no path leads from " + topology.deviceName(from.leaf) + " to " + topology.deviceName(to.leaf));
        }
    }

    private static BadInputException cannotFinish(Job job, String cause) {
        return new BadInputException("the job " + Text.quote(job.name()) + " can never finish: " + cause
                + "; give a duration to watch it stall");
    }
}
