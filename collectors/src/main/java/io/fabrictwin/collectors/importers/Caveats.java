package io.fabrictwin.collectors.importers;

import io.fabrictwin.collectors.gnmi.decode.RecordingMapper;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.schemas.input.Text;
import java.util.ArrayList;
import java.util.List;

/** What a user should be told of another tool's output, besides what the mapper left out. */
final class Caveats {
    private static final long SECOND_NS = 1_000_000_000L;

    private final UntaggedAsics asics = new UntaggedAsics();
    private long flatStamps;
    private boolean sawFraction;

    /** Whether a message that was noted can be mapped. If not, it is counted. */
    boolean admits(Message message, Tally tally) {
        boolean mixed = message instanceof Message.Flat flat && asics.areMixedIn(flat);
        if (mixed) {
            tally.bad(
                    "the ASICs of " + Text.quote(message.source()) + " cannot be told apart; " + UntaggedAsics.ADVICE);
        }
        return !mixed;
    }

    void note(Message message) {
        if (message instanceof Message.Flat flat) {
            asics.note(flat);
        }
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
        if (asics.areInDoubt()) {
            warnings.add("SONiC's data names no database, so each box was taken for one ASIC; " + UntaggedAsics.ADVICE);
        }
        return warnings;
    }
}
