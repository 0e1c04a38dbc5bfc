package io.fabrictwin.twin.time;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Tick;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WindowAssemblerTest {
    private static final long SECOND_NS = 1_000_000_000L;

    private final WindowAssembler arrivals = new WindowAssembler();

    /** Returns each window that closes, as its end and its count of records. */
    private List<String> tick(String collector, long second, long windowS, Tick.Type type) {
        arrivals.add(new Tick(collector, second * SECOND_NS, windowS * SECOND_NS, type));
        List<String> closed = new ArrayList<>();
        for (WindowAssembler.Closed next; (next = arrivals.close()) != null; ) {
            closed.add(next.window().endNs() / SECOND_NS + ":" + next.records().size());
        }
        return closed;
    }

    private List<String> tick(String collector, long second) {
        return tick(collector, second, 10, Tick.Type.REGULAR);
    }

    private void frame(String collector, long second) {
        arrivals.add(new FrameBuilder("leaf").build(collector, second * SECOND_NS));
    }

    @Test
    void aWindowWaitsForEveryCollectorUntilOneTimesOut() {
        tick("a", 3);
        tick("b", 4);
        frame("b", 5);
        assertThat(tick("a", 10)).isEmpty();
        assertThat(tick("b", 10)).containsExactly("10:1");
        assertThat(tick("a", 20)).isEmpty();
        assertThat(tick("a", 30)).isEmpty();
        assertThat(tick("b", 20, 10, Tick.Type.TIMEOUT)).containsExactly("20:0", "30:0");
    }

    @Test
    void anEndClosesTheWindowThatWasBegun() {
        tick("a", 0);
        frame("a", 2);
        assertThat(tick("a", 4, 10, Tick.Type.END)).containsExactly("10:1");
    }

    @Test
    void aGapOfYearsIsOneWindow() {
        tick("a", 0);
        tick("a", 10);
        assertThat(tick("a", 100_000_000)).containsExactly("100000000:0");
    }

    @Test
    void aLateFrameJoinsTheWindowAfterItsCollectorsTickHoweverFarTheOthersLag() {
        tick("a", 0);
        tick("b", 0);
        tick("a", 10);
        frame("a", 9);
        tick("a", 20);
        assertThat(tick("b", 20)).containsExactly("10:0", "20:1");
    }

    @Test
    void windowsAreThoseOfTheSlowestCollector() {
        tick("slow", 0);
        for (int second = 0; second <= 10; second += 2) {
            tick("fast", second, 2, Tick.Type.REGULAR);
            frame("fast", second);
        }
        assertThat(tick("slow", 10)).containsExactly("10:5");
    }
}
