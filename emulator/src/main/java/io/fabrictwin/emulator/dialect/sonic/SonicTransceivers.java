package io.fabrictwin.emulator.dialect.sonic;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabrictwin.emulator.dialect.model.Row;
import io.fabrictwin.emulator.dialect.model.Transceiver;
import io.fabrictwin.emulator.live.SoundOptic;
import io.fabrictwin.schemas.catalogue.FixedPoint;
import io.fabrictwin.schemas.catalogue.LaneName;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.EnumMap;
import java.util.Map;

/** The fields that SONiC's transceiver daemon writes for a port. It has none for a fabric port. */
final class SonicTransceivers {
    static final int POLL_S = 60;

    private static final Map<Metric, String> THRESHOLDS = new EnumMap<>(Map.of(
            Metric.RX_POWER_LOW_DBM, "rxpowerlowwarning",
            Metric.RX_POWER_HIGH_DBM, "rxpowerhighwarning",
            Metric.TX_POWER_LOW_DBM, "txpowerlowwarning",
            Metric.TX_POWER_HIGH_DBM, "txpowerhighwarning",
            Metric.BIAS_LOW_MA, "txbiaslowwarning",
            Metric.BIAS_HIGH_MA, "txbiashighwarning",
            Metric.TEMPERATURE_HIGH_C, "temphighwarning"));

    /** It lists this many lanes, however many the optic has. */
    private static final int LISTED_LANES = 8;

    private SonicTransceivers() {}

    /** The optic's memory pads its texts with spaces. */
    static ObjectNode info(Row port) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("serial", "%-16s".formatted(new Transceiver(port).serial()))
                .put("model", "%-16s".formatted(SoundOptic.PART));
    }

    static ObjectNode thresholds(Row port) {
        ObjectNode fields = JsonNodeFactory.instance.objectNode();
        THRESHOLDS.forEach((limit, field) -> fields.put(field, text(port, limit, LaneName.WHOLE)));
        return fields;
    }

    static ObjectNode sensors(Row port) {
        ObjectNode fields = JsonNodeFactory.instance
                .objectNode()
                .put("temperature", text(port, Metric.TEMPERATURE_C, LaneName.WHOLE));
        for (int lane = 1; lane <= LISTED_LANES; lane++) {
            fields.put("rx" + lane + "power", text(port, Metric.RX_POWER_DBM, lane))
                    .put("tx" + lane + "power", text(port, Metric.TX_POWER_DBM, lane))
                    .put("tx" + lane + "bias", text(port, Metric.BIAS_MA, lane));
        }
        return fields;
    }

    static void addFecHistogram(Row port, ObjectNode counters) {
        for (int symbols = 0; symbols < Transceiver.FEC_BINS; symbols++) {
            counters.put(
                    "SAI_PORT_STAT_IF_IN_FEC_CODEWORD_ERRORS_S" + symbols,
                    Long.toString(new Transceiver(port).codewords(symbols)));
        }
    }

    private static String text(Row port, Metric metric, int lane) {
        if (lane > SoundOptic.LANES) {
            return "N/A";
        }
        double level = new Transceiver(port).level(metric, lane);
        return level <= FixedPoint.DARK_DBM ? "-inf" : FixedPoint.format(FixedPoint.of(level));
    }
}
