package io.fabrictwin.app;

import io.fabrictwin.app.cli.Cli;
import io.fabrictwin.app.cli.StopSignal;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;

/** Runs {@code fabric-twin}. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8);
        PrintWriter err = new PrintWriter(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);
        // An explicit exit: a server that failed to start may have left threads behind.
        StopSignal.exit(Cli.run(out, err, args));
    }
}
