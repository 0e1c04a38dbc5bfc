package io.fabrictwin.embedded.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.embedded.EmbeddedException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** One life of a ClickHouse child process. */
final class ServerProcess {
    private static final Duration START_LIMIT = Duration.ofMinutes(3);
    private static final Duration STOP_LIMIT = Duration.ofMinutes(1);

    private final Process process;

    private ServerProcess(Process process) {
        this.process = process;
    }

    /** Returns once the server answers on its port. */
    static ServerProcess start(List<String> command, Path folder, int port) throws IOException {
        Path log = folder.resolve("server.log");
        if (Files.exists(log)) {
            Files.move(log, folder.resolve("server.log.1"), StandardCopyOption.REPLACE_EXISTING);
        }
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(name -> name.matches("(?i).*_proxy|CLICKHOUSE_.*|_?(JDK_)?JAVA_(TOOL_)?OPTIONS"));
        environment.put("TZ", "UTC");
        environment.put("CLICKHOUSE_WATCHDOG_ENABLE", "0");
        ServerProcess server = new ServerProcess(builder.start());
        long deadlineNs = System.nanoTime() + START_LIMIT.toNanos();
        while (!answers(port)) {
            if (server.endsWithin(Duration.ofMillis(25))
                    || System.nanoTime() - deadlineNs > 0
                    || Thread.currentThread().isInterrupted()) {
                server.stop();
                String said = new String(Files.readAllBytes(log), UTF_8)
                        .lines()
                        .filter(line -> !line.isBlank())
                        .findFirst()
                        .orElse("it gave no reason");
                throw new EmbeddedException("the embedded ClickHouse did not start: "
                        + said.substring(0, Math.min(300, said.length())) + " (see " + log + ")");
            }
        }
        return server;
    }

    static boolean answers(int port) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 1000);
            socket.setSoTimeout(5000);
            socket.getOutputStream().write("GET /ping HTTP/1.0\r\n\r\n".getBytes(UTF_8));
            return new String(socket.getInputStream().readNBytes(4096), UTF_8).contains("Ok.");
        } catch (IOException e) {
            return false;
        }
    }

    ProcessHandle handle() {
        return process.toHandle();
    }

    boolean endsWithin(Duration limit) {
        try {
            return process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return !process.isAlive();
        }
    }

    void stop() throws IOException {
        process.getOutputStream().close();
        boolean interrupted = Thread.interrupted();
        if (!endsWithin(STOP_LIMIT)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
