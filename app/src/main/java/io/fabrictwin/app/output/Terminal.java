package io.fabrictwin.app.output;

/** Whether output goes to a person. Java cannot tell for each stream, so the launcher passes it on. */
public final class Terminal {
    private Terminal() {}

    public static boolean isStandardOutput() {
        return Boolean.getBoolean("fabrictwin.stdout.terminal");
    }

    public static boolean isStandardError() {
        return Boolean.getBoolean("fabrictwin.stderr.terminal");
    }
}
