package io.fabrictwin.app.demo;

import java.io.PrintWriter;

/** Shows the demo's fabric as it changes. */
public abstract class DemoView implements AutoCloseable {
    DemoView() {}

    /** A screen that is redrawn on a terminal, and otherwise plain lines. */
    public static DemoView on(PrintWriter out, boolean isTerminal) {
        return isTerminal ? new ScreenView(out) : new LineView(out);
    }

    abstract void show(Scene scene);

    @Override
    public void close() {}
}
