package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.List;
import java.util.Map;

/** What a host's exporters would find at one moment. Counters count from its boot. */
public record HostState(String name, long bootTimeS, List<Rail> rails, List<Timing> collectives) {
    /**
     * A NIC and its GPU.
     *
     * @param counters the NIC's and the GPU's, by the catalogue's names
     */
    public record Rail(boolean up, long clockMhz, Map<Metric, Long> counters) {}

    /** One rank's mean time in one step's collective, over the last period that was dumped. */
    public record Timing(int rail, Job job, int jobHosts, Step step, double meanNs) {}
}
