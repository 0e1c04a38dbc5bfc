package io.fabrictwin.benchmarks.grafana;

import io.fabrictwin.analytics.store.JobTable;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredScenario;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.Wiring;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Basis;
import java.util.List;

/** What an operator adds to a store, made up so that the job and what-if dashboards have something to read. */
public final class OperatorRecords {
    public static final String JOB = "8812";
    public static final String SCENARIO = "drain ncf-1";

    private OperatorRecords() {}

    /** The job runs on every host port for the whole range. */
    public static void add(Store store, Scope scope, Wiring wiring, TimeRange range) {
        List<Wiring.Device> leaves = wiring.withRole(Role.LEAF);
        List<String> ports = leaves.stream()
                .flatMap(leaf -> leaf.ports().stream().map(port -> new Endpoint(leaf.name(), port.name()).toString()))
                .toList();
        store.jobs(scope)
                .add(List.of(new JobTable.Allocation(
                        JOB,
                        "pretrain",
                        "research",
                        "COMPLETED",
                        range.fromNs(),
                        range.toNs(),
                        List.of("gpu-001"),
                        ports)));
        store.run(scope)
                .putScenario(new StoredScenario(
                        SCENARIO,
                        range,
                        List.of("drain ncf-1"),
                        "degraded",
                        "every leaf loses an element",
                        comparison(""),
                        leaves.stream().map(leaf -> comparison(leaf.name())).toList()));
    }

    private static StoredScenario.Comparison comparison(String leaf) {
        return new StoredScenario.Comparison(
                leaf,
                Estimates.of(1.2, 1.1, 1.3, Basis.PREDICTED),
                Estimates.measured(9e3),
                Estimates.band(2e4, Double.POSITIVE_INFINITY, Basis.PREDICTED),
                Estimates.measured(0.1),
                Estimates.measured(-0.15),
                4e11,
                3e11);
    }
}
