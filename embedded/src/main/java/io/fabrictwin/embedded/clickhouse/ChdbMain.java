package io.fabrictwin.embedded.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The child process that serves chDB over HTTP, until its standard input ends. That happens when the parent closes it,
 * and when the parent dies. Its arguments are the library, then ClickHouse's own.
 *
 * <p>chDB listens only while it runs a script. So it is given two pipes as scripts: the first opens the port, and it
 * then waits for the second, which is written when it is time to stop.
 */
final class ChdbMain {
    private static final NativeLibrary LIBC = NativeLibrary.getInstance("c");

    private ChdbMain() {}

    public static void main(String[] args) {
        NativeLibrary chdb = NativeLibrary.getInstance(args[0]);
        chdb.getFunction("chdb_set_signal_handlers_enabled").invokeVoid(new Object[] {0});
        // Ctrl-C goes to a whole process group, and the parent has its last rows to store after it. So leave the group.
        LIBC.getFunction("setsid").invokeInt(new Object[0]);
        int[] start = pipe();
        int[] stop = pipe();
        send(start[1], "SYSTEM START LISTEN HTTP");

        Thread server = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            send(stop[1], "SELECT 1");
            try {
                server.join(60_000);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }));
        new Thread(ChdbMain::exitWithParent).start();

        List<String> argv = new ArrayList<>(List.of("clickhouse"));
        argv.addAll(Arrays.asList(args).subList(1, args.length));
        argv.addAll(List.of("--queries-file", "/dev/fd/" + start[0], "/dev/fd/" + stop[0]));
        Pointer result = chdb.getFunction("chdb_query_cmdline")
                .invokePointer(new Object[] {argv.size(), argv.toArray(String[]::new)});
        // chDB reports a failure only on standard error. The second script's output shows that it got that far.
        boolean stopped =
                result != null && chdb.getFunction("chdb_result_length").invokeLong(new Object[] {result}) > 0;
        Runtime.getRuntime().halt(stopped ? 0 : 1);
    }

    private static void exitWithParent() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            System.err.println("lost the parent process: " + e.getMessage());
        }
        System.exit(0);
    }

    private static int[] pipe() {
        int[] ends = new int[2];
        if (LIBC.getFunction("pipe").invokeInt(new Object[] {ends}) != 0) {
            throw new IllegalStateException("cannot make a pipe");
        }
        return ends;
    }

    private static void send(int pipe, String script) {
        byte[] bytes = script.getBytes(UTF_8);
        LIBC.getFunction("write").invokeLong(new Object[] {pipe, bytes, (long) bytes.length});
        LIBC.getFunction("close").invokeInt(new Object[] {pipe});
    }
}
