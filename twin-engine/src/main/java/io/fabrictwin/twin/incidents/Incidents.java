package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.time.Window;
import io.fabrictwin.twin.topology.Headroom;
import io.fabrictwin.twin.topology.LearnedFabric;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Explains each window by the fewest causes: dead devices first, then silent ones, then single links. */
public final class Incidents {
    private final Ledger ledger;
    private final DeadDevices devices = new DeadDevices();
    private final TelemetryGaps gaps = new TelemetryGaps();
    private final LinkFaults links = new LinkFaults();
    private final Redundancy redundancy = new Redundancy();
    private final Findings others = new Findings();

    public Incidents(Scope scope) {
        ledger = new Ledger(scope.fabric());
    }

    /** Marks which of the fabric's devices are down. Its capacity depends on that, and the incidents on its capacity. */
    public void judgeDevices(LearnedFabric fabric, Window window) {
        devices.judge(fabric, window.endNs());
    }

    /** Returns a new version of each incident that opened, changed or ended. */
    public List<Incident> close(
            LearnedFabric fabric, Map<String, Headroom> headroom, List<Finding> findings, Window window) {
        long nowNs = window.endNs();
        Impacts impacts = new Impacts(headroom);
        ledger.open(window);
        devices.report(fabric, gaps, impacts, ledger, nowNs);
        gaps.report(fabric, ledger, nowNs);
        links.report(fabric, impacts, ledger, nowNs);
        redundancy.report(headroom, links, ledger, nowNs);
        others.report(findings, fabric, ledger, window);
        return ledger.written();
    }

    public Collection<Incident> open() {
        return ledger.open();
    }

    public void save(Encoder out) {
        ledger.save(out);
        devices.save(out);
        gaps.save(out);
        links.save(out);
        redundancy.save(out);
        others.save(out);
    }

    public void restore(Decoder in) {
        ledger.restore(in);
        devices.restore(in);
        gaps.restore(in);
        links.restore(in);
        redundancy.restore(in);
        others.restore(in);
    }
}
