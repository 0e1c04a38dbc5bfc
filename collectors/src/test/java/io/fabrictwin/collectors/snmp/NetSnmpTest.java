package io.fabrictwin.collectors.snmp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabrictwin.collectors.session.ProbeResult;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** SNMP v3 against net-snmp's own agent and tools. */
class NetSnmpTest {
    private static final Path SNMPD = Path.of("/usr/sbin/snmpd");
    private static final Path SNMPTRAP = Path.of("/usr/bin/snmptrap");
    private static final String LINK_DOWN = "1.3.6.1.6.3.1.1.5.3";
    private static final String COLD_START = "1.3.6.1.6.3.1.1.5.1";
    private static final String LOGIN = "username: twin, auth-password: auth-words, priv-password: priv-words";

    @TempDir
    Path folder;

    private final List<Process> agents = new ArrayList<>();

    @BeforeEach
    void needsNetSnmp() {
        assumeTrue(Files.isExecutable(SNMPD) && Files.isExecutable(SNMPTRAP), "net-snmp is not installed");
    }

    @AfterEach
    void stopAgents() {
        agents.forEach(agent -> agent.destroyForcibly().onExit().join());
    }

    @Test
    void readsWithEachShaAndAes() throws Exception {
        int port = Watched.freePort();
        start(port, "one", 1);

        for (String protocols : List.of("SHA AES", "SHA-224 AES-192", "SHA-384 AES-256", "SHA-512 AES-256")) {
            String[] names = protocols.split(" ", -1);
            ProbeResult result = probe(
                    port,
                    LOGIN.replace("twin", names[0]) + ", auth-protocol: " + names[0] + ", priv-protocol: " + names[1]);

            assertThat(result.identity()).as(protocols).isEqualTo("test agent");
            assertThat(Frames.values(result.frames())).containsKey("device uptime_s");
        }
    }

    @Test
    void aRefusedLoginSaysWhatToCheckAndIsNotRepeated() throws Exception {
        int port = Watched.freePort();
        Path log = start(port, "one", 1);
        assertThatThrownBy(() -> probe(port, LOGIN.replace("twin", "nobody")))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("no such user");

        try (Watched watched = new Watched(config("100ms", LOGIN.replace("auth-words", "wrong-words"), port))) {
            watched.awaitError("check auth-protocol and auth-password; next try in 5 min");
            int windows = watched.statuses().size();
            watched.await("ten more windows", () -> watched.statuses().size() > windows + 10);

            assertThat(Files.readAllLines(log))
                    .filteredOn(line -> line.contains("Authentication failed"))
                    .hasSizeBetween(1, 3);
            assertThat(watched.statuses().toString()).doesNotContain("-words");
        }
    }

    @Test
    void pollingGoesOnAcrossRestartsThatRaiseOrResetTheBootsOrChangeTheEngine() throws Exception {
        int port = Watched.freePort();
        start(port, "one", 40);
        try (Watched watched = new Watched(config("200ms", LOGIN + ", timeout: 500ms, retries: 0", port))) {
            awaitFreshFrames(watched);
            for (String restart : List.of("one 41", "one 0", "two 0")) {
                stopAgents();
                start(port, restart.substring(0, 3), Integer.parseInt(restart.substring(4)));
                awaitFreshFrames(watched);
            }
            watched.await(
                    "a synced target",
                    () -> watched.statuses().get(watched.statuses().size() - 1).state() == TargetStatus.State.SYNCED);
        }
    }

    @Test
    void boxesThatShareAnEngineIdAreBothReadAndReported() throws Exception {
        int first = Watched.freePort();
        start(first, "same", 90);
        int second = Watched.freePort();
        start(second, "same", 2);
        try (Watched watched = new Watched(config("200ms", LOGIN, first, second))) {
            watched.awaitError("same v3 engine ID");
            watched.await(
                    "both",
                    () -> watched.frames("box0").size() > 3
                            && watched.frames("box1").size() > 3);

            assertThat(watched.statuses())
                    .noneMatch(status -> status.lastError().contains("changed"));
        }
    }

    @Test
    void aLinkTrapOrInformBringsAPollForwardAndAnInformIsAcknowledged() throws Exception {
        int port = Watched.freePort();
        start(port, "one", 6);
        int trapPort = Watched.freePort();
        String keys = LOGIN + ", trap-community: traps, trap-listen: '127.0.0.1:" + trapPort + "'";
        String user = " -v3 -u twin -l authPriv -a SHA-256 -A auth-words -x AES -X priv-words";
        try (Watched watched = new Watched(config("10m", keys, port))) {
            watched.await("a frame", () -> !watched.frames("box0").isEmpty());

            assertThat(notify(user + " -e 0x80001f88046f6e65 -Z 7,200", trapPort, LINK_DOWN))
                    .isZero();
            watched.await("an early poll", () -> watched.frames("box0").size() == 2);
            assertThat(notify(user + " -Ci -t 20", trapPort, LINK_DOWN))
                    .as("a v3 inform")
                    .isZero();
            watched.await("another", () -> watched.frames("box0").size() == 3);
            assertThat(notify(" -v2c -c traps -Ci -t 20", trapPort, COLD_START))
                    .as("a v2c inform")
                    .isZero();
            assertThat(notify(" -v2c -c other -Ci -t 0.2 -r 0", trapPort, LINK_DOWN))
                    .as("a wrong community")
                    .isNotZero();
        }
    }

    /** For an inform, the exit code says whether it was acknowledged. */
    private int notify(String options, int port, String oid) throws IOException, InterruptedException {
        return netSnmp(List.of((SNMPTRAP + options + " 127.0.0.1:" + port + " 0 " + oid).split(" ", -1)))
                .start()
                .waitFor();
    }

    private static void awaitFreshFrames(Watched watched) throws InterruptedException {
        int before = watched.frames("box0").size();
        watched.await("fresh frames", () -> watched.frames("box0").size() > before + 1);
    }

    private static ProbeResult probe(int port, String keys) {
        return SnmpSource.read(YamlFile.parse("test", "{address: '127.0.0.1:" + port + "', " + keys + "}"), "")
                .probe("box");
    }

    private static String config(String interval, String keys, int... ports) {
        StringBuilder config = new StringBuilder(
                "sample-interval: " + interval + "\nsnmp: {interfaces: '.*', " + keys + "}\ntargets:\n");
        for (int i = 0; i < ports.length; i++) {
            config.append("  box%d: {snmp: {address: '127.0.0.1:%d'}}\n".formatted(i, ports[i]));
        }
        return config.toString();
    }

    /** Starts an agent that has booted so many times before, and returns its log. */
    private Path start(int port, String engine, int boots) throws IOException, InterruptedException {
        Path config = Files.writeString(Files.createTempFile(folder, "agent", ".conf"), """
                engineID %s
                oldEngineID 0x80001f8804%s
                engineBoots %d
                sysDescr test agent
                createUser twin SHA-256 auth-words AES priv-words
                createUser SHA SHA auth-words AES priv-words
                createUser SHA-224 SHA-224 auth-words AES-192 priv-words
                createUser SHA-384 SHA-384 auth-words AES-256 priv-words
                createUser SHA-512 SHA-512 auth-words AES-256 priv-words
                rouser twin priv
                rouser SHA priv
                rouser SHA-224 priv
                rouser SHA-384 priv
                rouser SHA-512 priv
                """.formatted(
                        engine, HexFormat.of().formatHex(engine.getBytes(StandardCharsets.UTF_8)), boots));
        Path log = Files.createTempFile(folder, "agent", ".log");
        Process agent = netSnmp(List.of(
                        SNMPD.toString(),
                        "-f",
                        "-C",
                        "-c",
                        config.toString(),
                        "-Lf",
                        log.toString(),
                        "-I",
                        "-smux",
                        "udp:127.0.0.1:" + port))
                .start();
        agents.add(agent);
        while (!Files.readString(log).contains("NET-SNMP version")) {
            assertThat(agent.waitFor(20, TimeUnit.MILLISECONDS))
                    .as(Files.readString(log))
                    .isFalse();
        }
        return log;
    }

    private ProcessBuilder netSnmp(List<String> command) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment()
                .put(
                        "SNMP_PERSISTENT_DIR",
                        Files.createTempDirectory(folder, "state").toString());
        builder.environment().put("MIBS", "");
        return builder;
    }
}
