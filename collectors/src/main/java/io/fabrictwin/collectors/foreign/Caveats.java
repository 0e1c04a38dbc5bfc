package io.fabrictwin.collectors.foreign;

import io.fabrictwin.collectors.mapping.RecordingMapper;
import java.util.ArrayList;
import java.util.List;

/** What a user should be told of another tool's output, besides what the mapper left out. */
final class Caveats {
    private static final long SECOND_NS = 1_000_000_000L;

    private long flatStamps;
    private boolean sawFraction;

    void note(Message message) {
        if (message instanceof Message.Flat && message.stampNs() > 0) {
            flatStamps++;
            sawFraction |= message.stampNs() % SECOND_NS != 0;
        }
    }

    List<String> warnings(RecordingMapper mapper) {
        List<String> warnings = new ArrayList<>(mapper.warnings());
        if (flatStamps > 0 && !sawFraction) {
            warnings.add("its times are whole seconds, so order within a second is lost and rates are rough;"
                    + " in Telegraf, set json_timestamp_units = \"1ns\" and precision = \"1ns\"");
        }
        return warnings;
    }
}
