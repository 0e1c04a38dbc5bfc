package io.fabrictwin.app.output;

import io.fabrictwin.schemas.results.LatencyMix;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.Incident;
import java.io.PrintWriter;
import java.util.List;

/**
 * What the twin made of a whole run.
 *
 * @param devices those that reported
 * @param values the readings taken in
 * @param warnings what the user should know about the input, such as that a recording was cut short
 */
public record RunReport(
        String fabric,
        String run,
        long devices,
        long values,
        List<Incident> incidents,
        Latency latency,
        List<String> warnings) {

    /** Over all packets of the run. */
    public record Latency(Estimate p50Ns, Estimate p99Ns, Estimate p999Ns) {}

    public static RunReport of(Scope scope, long devices, long values, List<Incident> incidents, LatencyMix latency) {
        return new RunReport(
                scope.fabric(),
                scope.run(),
                devices,
                values,
                List.copyOf(incidents),
                new Latency(latency.quantile(0.5), latency.quantile(0.99), latency.quantile(0.999)),
                List.of());
    }

    public RunReport withWarnings(List<String> ofInput) {
        return new RunReport(fabric, run, devices, values, incidents, latency, List.copyOf(ofInput));
    }

    public void print(PrintWriter out) {
        if (values == 0) {
            out.println("No readings were taken in, so nothing is known of the fabric.");
            return;
        }
        long open = incidents.stream().filter(incident -> !incident.hasEndNs()).count();
        String verdict = incidents.isEmpty()
                ? "No incidents"
                : Format.count(incidents.size(), "incident") + (open == 0 ? "" : ", " + open + " still open,");
        out.println(
                verdict + " in " + Format.count(values, "value") + " from " + Format.count(devices, "device") + ".");
        out.println("p99 latency: " + Format.estimate(latency.p99Ns(), Format::duration));
        if (!incidents.isEmpty()) {
            out.println();
            IncidentTable.print(incidents, out);
        }
    }
}
