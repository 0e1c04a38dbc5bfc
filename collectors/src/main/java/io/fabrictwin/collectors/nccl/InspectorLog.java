package io.fabrictwin.collectors.nccl;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.collectors.session.HostFile;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.timeline.StampedFrames;
import java.io.IOException;

/** NCCL Inspector's log: a line of JSON for each collective of one rank. */
public final class InspectorLog {
    private static final ObjectMapper JSON = new ObjectMapper();

    private InspectorLog() {}

    public static boolean recognises(String head) {
        return head.contains("\"inspector_output_format_version\"");
    }

    public static StampedFrames read(InputFile input) throws IOException {
        CollectiveTimes times = new CollectiveTimes();
        Tally tally = new Tally();
        CollectiveTimes.eachLine(input, (line, number) -> {
            if (!line.isBlank() && !take(line, times)) {
                tally.bad("line " + number + " is no whole record of a collective");
            }
            times.requireRoom(input);
        });
        return new HostFile(input, times.frames(), tally, false, "no collective that spans several hosts");
    }

    private static boolean take(String line, CollectiveTimes times) {
        JsonNode record;
        try {
            record = JSON.readTree(line);
        } catch (JsonProcessingException e) {
            return false;
        }
        JsonNode header = record.path("header");
        JsonNode collective = record.path("coll_perf");
        if (record.has("p2p_perf") || header.path("nnodes").asInt() == 1) {
            return true;
        }
        // Without an interval all is dumped at the end, and only the trace tells when a collective ran.
        double timeUs = collective
                .at("/event_trace_ts/coll_start_ts")
                .asDouble(record.at("/metadata/dump_timestamp_us").asDouble());
        return times.add(
                record.at("/metadata/hostname").asText(),
                String.join(
                        "|",
                        "rank-" + header.path("rank").asText(),
                        header.path("id").asText(),
                        collective.path("coll").asText(),
                        collective.path("coll_msg_size_bytes").asText()),
                timeUs * 1000,
                collective.path("coll_exec_time_us").asDouble());
    }
}
