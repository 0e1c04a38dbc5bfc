package io.fabrictwin.collectors.importers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ForeignMessagesTest {
    private static final long SECOND_NS = 1_000_000_000L;
    private static final long NOW_NS = 1_790_000_000L * SECOND_NS;
    private static final byte[] PROTO_JSON = """
            {"update":{"timestamp":"1790000000000000000","update":[{"path":{"elem":[{"name":"interfaces"},\
            {"name":"interface","key":{"name":"p"}},{"name":"state"},{"name":"counters"},{"name":"in-octets"}]},\
            "val":{"uintVal":"7"}}]}}""".getBytes(UTF_8);

    private final List<String> readings = new ArrayList<>();
    private final ForeignMessages messages = new ForeignMessages(null, Duration.ofSeconds(2), this::note);

    @Test
    void aDevicesRecordsArePutInOrderWithinTheWindow() {
        messages.accept(null, line("a", 2), NOW_NS);
        messages.accept(null, line("a", 3), NOW_NS + SECOND_NS);
        messages.accept(null, line("a", 1), NOW_NS + SECOND_NS);
        messages.release(NOW_NS + SECOND_NS);
        assertThat(readings).isEmpty();

        messages.release(NOW_NS + 2 * SECOND_NS);
        assertThat(readings).containsExactly("a=1", "a=2");

        messages.drain();
        assertThat(readings).containsExactly("a=1", "a=2", "a=3");
    }

    @Test
    void aClockThatIsYearsAheadHoldsNothingBack() {
        messages.accept(null, line("a", 300_000_000), NOW_NS);
        messages.accept(null, line("b", 1), NOW_NS);
        messages.release(NOW_NS + 2 * SECOND_NS);

        assertThat(readings).containsExactly("a=300000000", "b=1");
    }

    @Test
    void whatIsHeldIsBounded() {
        String padding = "\n" + " ".repeat(ForeignMessages.MAX_HELD_BYTES / 4);
        for (int second = 0; second < 5; second++) {
            messages.accept(null, (new String(line("a", second), UTF_8) + padding).getBytes(UTF_8), NOW_NS);
        }
        messages.release(NOW_NS);

        assertThat(readings).containsExactly("a=0", "a=1");
    }

    @Test
    void theKeyNamesADeviceThatTheValueDoesNotAndBadRecordsAreCounted() {
        messages.accept("ncp1:57400:::ports".getBytes(UTF_8), PROTO_JSON, NOW_NS);
        messages.accept(null, PROTO_JSON, NOW_NS);
        messages.accept(null, new byte[] {10, -1, 3}, NOW_NS);
        messages.accept(null, "[{\"name\":".getBytes(UTF_8), NOW_NS);
        messages.drain();

        assertThat(readings).containsExactly("ncp1=7");
        assertThat(messages.tally().badExamples()).hasSize(3).first().asString().contains("add-target");
    }

    private static byte[] line(String device, long second) {
        return ("ports,source=" + device + ",name=p,path=/interfaces/interface/state/counters in_octets=" + second
                        + "i " + (NOW_NS + second * SECOND_NS))
                .getBytes(UTF_8);
    }

    private void note(Frame frame) {
        Readings ports = frame.readings(Kind.PORT);
        for (int row = 0; row < ports.rows(); row++) {
            readings.add(frame.device() + "=" + ports.number(row, Metric.IN_BYTES));
        }
    }
}
