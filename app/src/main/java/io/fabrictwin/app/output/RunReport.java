package io.fabrictwin.app.output;

import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.LatencyText;
import io.fabrictwin.schemas.results.LatencyMix;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.Incident;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

    /**
     * Over the packets of the run.
     *
     * @param coveredShare of the packets, those that the quantiles are of
     * @param modelError how far the inferred p99 was from the one that devices timed; null where none does
     */
    public record Latency(
            Estimate p50Ns,
            Estimate p99Ns,
            Estimate p999Ns,
            double coveredShare,
            @Nullable Double modelError) {}

    public static RunReport of(Scope scope, long devices, long values, List<Incident> incidents, LatencyMix latency) {
        return new RunReport(
                scope.fabric(),
                scope.run(),
                devices,
                values,
                List.copyOf(incidents),
                new Latency(
                        latency.quantile(0.5),
                        latency.quantile(0.99),
                        latency.quantile(0.999),
                        latency.coveredShare(),
                        latency.modelError() >= 0 ? latency.modelError() : null),
                List.of());
    }

    public RunReport withWarnings(List<String> more) {
        return new RunReport(
                fabric,
                run,
                devices,
                values,
                incidents,
                latency,
                Stream.concat(more.stream(), warnings.stream()).toList());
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
        out.println(
                "p99 latency: " + LatencyText.of(latency.p99Ns(), latency.coveredShare(), null, latency.modelError()));
        if (!incidents.isEmpty()) {
            out.println();
            IncidentTable.print(incidents, out);
        }
    }
}
