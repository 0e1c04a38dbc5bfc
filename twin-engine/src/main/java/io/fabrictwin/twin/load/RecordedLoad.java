package io.fabrictwin.twin.load;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.twin.topology.Topology;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;

/**
 * A recording, boiled down to what a what-if needs. Its size does not grow with the recording's length.
 *
 * @param topology the fabric at the end of the recording
 * @param demandsBps what each leaf last asked of the fabric during bursts, as the twin's own headroom has it
 * @param latency what the twin inferred over the whole of it
 * @param coverage the share of the leaves' windows that have byte counters
 * @param doubts why the data is too thin or too old to call any change safe
 */
public record RecordedLoad(
        FabricSettings settings,
        long startNs,
        long endNs,
        Topology topology,
        List<Phase> phases,
        Map<String, Double> demandsBps,
        LatencyWindow latency,
        double coverage,
        List<String> doubts) {

    /** The one doubt that a simulation of the fabric's own design removes. */
    public static final String NOT_SCHEDULED =
            "the transport is not scheduled, so flows can collide on a link while others have room";

    /**
     * Runs the twin over the source, to its end.
     *
     * @param progress takes the share that has been read, now and then
     */
    public static RecordedLoad read(TelemetrySource source, FabricSettings settings, DoubleConsumer progress)
            throws IOException {
        LoadReader reader = new LoadReader(settings, source.hostByPort());
        for (Telemetry record; (record = source.next()) != null; ) {
            reader.accept(record);
            if (record instanceof Tick) {
                progress.accept(source.progress());
            }
        }
        return reader.finish();
    }

    /** With one more reason, such as the data's age, which only the caller knows. */
    public RecordedLoad doubting(String reason) {
        List<String> all = Stream.concat(doubts.stream(), Stream.of(reason)).toList();
        return new RecordedLoad(settings, startNs, endNs, topology, phases, demandsBps, latency, coverage, all);
    }
}
