package io.fabrictwin.app.cli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Serves walks of real boxes on loopback through snmpsim. A capture's name is its community. */
public final class SnmpSim implements AutoCloseable {
    public static final String ARISTA = "arista_eos_7280r";
    public static final String CISCO = "iosxr_ncs55a2";
    public static final String UFISPACE = "ocnos_s9600-32x";

    private final Path folder;
    private final Process process;
    private final int port;

    private SnmpSim(Path folder, Process process, int port) {
        this.folder = folder;
        this.process = process;
        this.port = port;
    }

    /** Returns once it listens. Skips the test where snmpsim or a capture is absent. */
    public static SnmpSim serve(String... captures) throws IOException, InterruptedException {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                        .anyMatch(directory -> Files.isExecutable(Path.of(directory, "snmpsimd"))),
                "snmpsimd is not on PATH");
        assumeTrue(Stream.of(captures).allMatch(name -> Files.exists(file(name))), "the SNMP captures are absent");
        // As root it must run as nobody, who has to reach these folders.
        Path folder = Files.createTempDirectory("snmpsim");
        Path data = Files.createDirectory(folder.resolve("data"));
        Path cache = Files.createDirectory(folder.resolve("cache"));
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.setPosixFilePermissions(cache, PosixFilePermissions.fromString("rwxrwxrwx"));
        for (String name : captures) {
            Files.write(data.resolve(name + ".snmprec"), Files.readAllBytes(file(name)));
        }
        int port;
        try (DatagramSocket free = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        List<String> command = new ArrayList<>(List.of(
                "snmpsimd",
                "--v2c-arch",
                "--data-dir=" + data,
                "--cache-dir=" + cache,
                "--agent-udpv4-endpoint=127.0.0.1:" + port));
        if (System.getProperty("user.name").equals("root")) {
            command.addAll(List.of("--process-user=nobody", "--process-group=nogroup"));
        }
        Path log = folder.resolve("log");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        SnmpSim sim = new SnmpSim(folder, process, port);
        long deadlineNs = System.nanoTime() + TimeUnit.MINUTES.toNanos(3);
        while (!Files.readString(log).contains("Listening at")) {
            if (process.waitFor(50, TimeUnit.MILLISECONDS) || System.nanoTime() > deadlineNs) {
                String output = Files.readString(log);
                sim.close();
                throw new IOException("snmpsimd did not start: " + output);
            }
        }
        return sim;
    }

    /** As {@code host:port}. */
    public String address() {
        return "127.0.0.1:" + port;
    }

    /** One column of a capture, as the file spells it, by the rest of each OID. */
    public static Map<String, String> column(String capture, String oid) throws IOException {
        Map<String, String> values = new LinkedHashMap<>();
        for (String line : Files.readAllLines(file(capture), StandardCharsets.ISO_8859_1)) {
            if (line.startsWith(oid + ".")) {
                String[] parts = line.split("\\|", 3);
                values.put(
                        parts[0].substring(oid.length() + 1),
                        parts[1].endsWith("x")
                                ? new String(HexFormat.of().parseHex(parts[2]), StandardCharsets.UTF_8)
                                : parts[2]);
            }
        }
        return values;
    }

    /** The names of a capture's Ethernet ports, without its management port, by ifIndex. */
    public static Map<String, String> frontPanelPorts(String capture, String nameColumn) throws IOException {
        Map<String, String> names = column(capture, nameColumn);
        Map<String, String> types = column(capture, "1.3.6.1.2.1.2.2.1.3");
        names.keySet().removeIf(index -> !"6".equals(types.get(index)));
        names.values().removeAll(List.of("Management1", "MgmtEth0/RP0/CPU0/0", "eth0"));
        return names;
    }

    private static Path file(String capture) {
        return Path.of(System.getProperty("shared.dir", "../shared"), "captures", "snmp", capture + ".snmprec");
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
