package io.fabrictwin.app.output;

import io.fabrictwin.operations.output.Format;
import java.io.PrintWriter;

/**
 * Shows how far a long task has come: a bar on a terminal, and otherwise a plain line every ten seconds. A task that is
 * over within a second shows nothing. Cheap to update; not thread-safe.
 */
public final class Progress implements AutoCloseable {
    private static final int BAR_CHARS = 30;
    private static final long SECOND_NS = 1_000_000_000L;

    private final PrintWriter err;
    private final String task;
    private final boolean onTerminal = Terminal.isStandardError();
    private final long startNs = System.nanoTime();
    private long nextNs = startNs + (onTerminal ? 1 : 10) * SECOND_NS;

    public Progress(PrintWriter err, String task) {
        this.err = err;
        this.task = task;
    }

    /** Takes the share done, from 0 to 1, or NaN where that is not known. */
    public void update(double done) {
        long nowNs = System.nanoTime();
        if (nowNs - nextNs < 0) {
            return;
        }
        nextNs = nowNs + (onTerminal ? SECOND_NS / 5 : 10 * SECOND_NS);
        long elapsedNs = nowNs - startNs;
        String state = done > 0 && done <= 1
                ? (int) (100 * done) + "%, " + seconds(elapsedNs * (1 - done) / done) + " left"
                : seconds((double) elapsedNs) + " so far";
        if (onTerminal) {
            int filled = done > 0 ? (int) (BAR_CHARS * Math.min(1, done)) : 0;
            err.print(
                    "\r" + task + " [" + "#".repeat(filled) + ".".repeat(BAR_CHARS - filled) + "] " + state + "\033[K");
        } else {
            err.println(task + ": " + state);
        }
        err.flush();
    }

    @Override
    public void close() {
        if (onTerminal) {
            err.print("\r\033[K");
            err.flush();
        }
    }

    private static String seconds(double ns) {
        return Format.duration(Math.max(1, Math.rint(ns / SECOND_NS)) * SECOND_NS);
    }
}
