package io.fabrictwin.twin;

import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.twin.time.Window;
import java.util.Map;
import java.util.TreeMap;

/** What the twin could not take in. Each warning stands for ten minutes, so that an operator sees it. */
final class Warnings {
    private static final long STANDS_NS = 600_000_000_000L;
    private static final int MOST = 8;
    private static final int MOST_CHARS = 300;

    /** When each was last given; 0 until the window in which that happened has closed. */
    private final Map<String, Long> givenNs = new TreeMap<>();

    private long dropped;

    void add(String warning) {
        String line = Text.printable(warning.substring(0, Math.min(warning.length(), MOST_CHARS)));
        if (givenNs.size() < MOST || givenNs.containsKey(line)) {
            givenNs.put(line, 0L);
        }
    }

    void dropped(long count, String warning) {
        dropped += count;
        add(warning);
    }

    void failedOn(String device, RuntimeException failure) {
        dropped(
                1,
                "the twin failed on a sample of " + device + ", and left it out: "
                        + failure.getClass().getSimpleName());
    }

    void report(Window window, FabricWindow.Builder overview) {
        givenNs.replaceAll((warning, ns) -> ns == 0 ? window.endNs() : ns);
        givenNs.values().removeIf(ns -> Math.abs(window.endNs() - ns) > STANDS_NS);
        overview.addAllWarnings(givenNs.keySet()).setDropped(dropped);
        dropped = 0;
    }
}
