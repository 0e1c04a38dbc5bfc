package io.fabrictwin.collectors.fboss;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.schemas.input.Text;

/** Reads the agent's numbers. One that it has never set is -1, and one that makes no sense is counted and left out. */
final class Fields {
    static final long UNSET = -1;

    private final Tally tally;

    Fields(Tally tally) {
        this.tally = tally;
    }

    long number(JsonNode value, String field) {
        if (value.isIntegralNumber() && value.canConvertToLong() && value.longValue() >= UNSET) {
            return value.longValue();
        }
        if (!value.isMissingNode()) {
            tally.bad(field + ": " + Text.quote(value.toString()) + " is not a count");
        }
        return UNSET;
    }

    long of(JsonNode struct, String field) {
        return number(struct.path(field), field);
    }

    /** Of a map by queue or priority. A sum that lacks a part would look like a counter that was reset, so it is unset. */
    long sum(JsonNode struct, String field) {
        long sum = struct.path(field).isEmpty() ? UNSET : 0;
        for (JsonNode part : struct.path(field)) {
            long number = number(part, field);
            if (number == UNSET) {
                return UNSET;
            }
            sum += number;
        }
        return sum;
    }
}
