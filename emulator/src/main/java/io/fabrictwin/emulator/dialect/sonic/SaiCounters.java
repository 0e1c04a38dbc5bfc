package io.fabrictwin.emulator.dialect.sonic;

import static io.fabrictwin.emulator.dialect.sonic.SonicDatabases.LOSSLESS_PRIORITY;
import static io.fabrictwin.emulator.dialect.sonic.SonicDatabases.PRIORITIES;
import static io.fabrictwin.emulator.dialect.sonic.SonicDatabases.object;
import static io.fabrictwin.emulator.dialect.sonic.SonicDatabases.put;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabrictwin.emulator.dialect.model.Row;
import io.fabrictwin.schemas.catalogue.Metric;
import org.jspecify.annotations.Nullable;

/** The SAI fields that SONiC's COUNTERS table holds for a port, a fabric port and a VOQ. */
final class SaiCounters {
    private static final long PACKET_BYTES = 4096;
    private static final String PORT_STAT = "SAI_PORT_STAT_";
    private static final String QUEUE_STAT = "SAI_QUEUE_STAT_";

    private SaiCounters() {}

    static ObjectNode port(Row port, boolean withHistogram) {
        ObjectNode fields = lineCounters(port, 0);
        if (withHistogram) {
            SonicTransceivers.addFecHistogram(port, fields);
        }
        for (int priority = 0; priority < PRIORITIES; priority++) {
            boolean lossless = priority == LOSSLESS_PRIORITY;
            put(fields, PORT_STAT + "PFC_" + priority + "_RX_PKTS", lossless ? port.number(Metric.PFC_IN_FRAMES) : 0);
            put(fields, PORT_STAT + "PFC_" + priority + "_TX_PKTS", lossless ? port.number(Metric.PFC_OUT_FRAMES) : 0);
        }
        return fields;
    }

    static ObjectNode link(Row link, long noiseFrames) {
        ObjectNode fields = lineCounters(link, noiseFrames);
        put(fields, PORT_STAT + "IF_IN_FABRIC_DATA_UNITS", link.number(Metric.IN_CELLS));
        put(fields, PORT_STAT + "IF_OUT_FABRIC_DATA_UNITS", link.number(Metric.OUT_CELLS));
        return fields;
    }

    private static ObjectNode lineCounters(Row line, long noise) {
        ObjectNode fields = object();
        put(fields, PORT_STAT + "IF_IN_OCTETS", line.number(Metric.IN_BYTES));
        put(fields, PORT_STAT + "IF_OUT_OCTETS", line.number(Metric.OUT_BYTES));
        put(fields, PORT_STAT + "IF_IN_ERRORS", line.number(Metric.CRC_ERRORS));
        put(fields, PORT_STAT + "IF_IN_FEC_CORRECTABLE_FRAMES", line.number(Metric.FEC_CORRECTED));
        put(fields, PORT_STAT + "IF_IN_FEC_NOT_CORRECTABLE_FRAMES", line.number(Metric.FEC_UNCORRECTED) + noise);
        return fields;
    }

    /** No depth, watermark or credits. The watchdog counts packets, and its bytes are in no counter. */
    static ObjectNode voq(@Nullable Row voq) {
        long bytes = voq == null ? 0 : voq.number(Metric.OUT_BYTES);
        ObjectNode fields = object();
        put(fields, QUEUE_STAT + "BYTES", bytes);
        put(fields, QUEUE_STAT + "PACKETS", bytes / PACKET_BYTES);
        put(fields, QUEUE_STAT + "DROPPED_BYTES", 0);
        put(fields, QUEUE_STAT + "DROPPED_PACKETS", 0);
        put(
                fields,
                QUEUE_STAT + "CREDIT_WD_DELETED_PACKETS",
                voq == null ? 0 : voq.number(Metric.DROPPED_BYTES) / PACKET_BYTES);
        return fields;
    }
}
