package io.fabrictwin.app;

import io.fabrictwin.app.cli.Cli;
import io.fabrictwin.app.cli.StopSignal;
import io.fabrictwin.schemas.input.Text;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;

/** Runs {@code fabric-twin}. */
public final class Main {
    /** Made early, since nothing can be made once it is needed. */
    private static final byte[] OUT_OF_MEMORY =
            "fabric-twin: out of memory: give it more, such as with JAVA_OPTS=-Xmx4g\n"
                    .getBytes(StandardCharsets.UTF_8);

    private Main() {}

    public static void main(String[] args) {
        PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8);
        PrintWriter err = new PrintWriter(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);
        Thread.setDefaultUncaughtExceptionHandler(Main::uncaught);
        // An explicit exit: a server that failed to start may have left threads behind.
        StopSignal.exit(Cli.run(out, err, args));
    }

    /** A process that has run out of memory in any thread cannot be trusted to go on. */
    private static void uncaught(Thread thread, Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError) {
                System.err.write(OUT_OF_MEMORY, 0, OUT_OF_MEMORY.length);
                Runtime.getRuntime().halt(Cli.FAILURE);
            }
        }
        System.err.println(
                "fabric-twin: the thread " + thread.getName() + " failed: " + Text.printable(failure.toString()));
    }
}
