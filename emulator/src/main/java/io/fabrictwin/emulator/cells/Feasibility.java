package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.scenario.Exchange;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.util.List;
import java.util.SplittableRandom;

/** Refuses jobs that could never finish, since a fault that is there from start to end stands in their way. */
final class Feasibility {
    private Feasibility() {}

    static void require(Scenario scenario) {
        if (scenario.durationNs() != Scenario.NEVER) {
            return;
        }
        List<Fault> lasting = scenario.faults().stream()
                .filter(fault -> fault.atNs() == 0 && fault.endNs() == Scenario.NEVER)
                .filter(fault -> fault.type() != Fault.Type.FLAP)
                .toList();
        Plant plant = new Plant(scenario.withFaults(lasting), Detail.CREDIT, false, new SplittableRandom(0));
        Hosts hosts = new Hosts(plant);
        new Failures(plant, hosts, new ScheduledFabric(plant, hosts)).start();
        for (Job job : scenario.jobs()) {
            for (Step step : job.steps()) {
                Exchange exchange = new Exchange(plant.topology, job, step, new SplittableRandom(0));
                for (int rank = 0; rank < job.ranks(); rank++) {
                    for (int flow = 0; flow < exchange.fanOut(rank); flow++) {
                        require(plant, job, rank, exchange.target(rank, flow));
                    }
                }
            }
        }
    }

    private static void require(Plant plant, Job job, int sender, int receiver) {
        Topology topology = plant.topology;
        Port from = plant.ports[job.ports().get(sender)];
        Port to = plant.ports[job.ports().get(receiver)];
        if (!from.up || !to.up) {
            throw cannotFinish(job, "its port " + topology.portEndpoint(from.up ? to.id : from.id) + " is down");
        }
        if (!to.drains()) {
            throw cannotFinish(job, "its port " + topology.portEndpoint(to.id) + " takes nothing");
        }
        if (!plant.routes.connects(from.leaf, to.leaf)) {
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
