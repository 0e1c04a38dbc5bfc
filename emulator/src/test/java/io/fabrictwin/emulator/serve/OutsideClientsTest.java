package io.fabrictwin.emulator.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.gnmi.wire.Encoding;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Clients that share no code with the emulator read the same counters from it. */
class OutsideClientsTest {
    private final SteppedFabric fabric = new SteppedFabric(Dialect.NATIVE, "");
    private final ServedDevice leaf = fabric.device(0);
    private long outOctets;

    @BeforeEach
    void runForAWhile() {
        fabric.moveTo(5);
        outOctets = fabric.client(0)
                .get("", Client.path("", ".../out-octets"), Encoding.PROTO)
                .get(0)
                .getUpdate(0)
                .getVal()
                .getUintVal();
        assertThat(outOctets).isGreaterThan(1L << 32);
    }

    @AfterEach
    void stop() {
        fabric.close();
    }

    @Test
    void pygnmiGetsAndSubscribes() throws IOException {
        String script;
        try (InputStream in = Objects.requireNonNull(getClass().getResourceAsStream("/read_with_pygnmi.py"))) {
            script = new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }

        String output = run("python3", "-c", script, leaf.gnmi());

        assumeFalse(output.contains("No module named 'pygnmi'"), "pygnmi is not installed");
        assertThat(output)
                .contains("models fabric-twin openconfig-interfaces")
                .contains("proto " + outOctets, "json " + outOctets, "json_ietf " + outOctets)
                .contains("peer ncf-1|fab-0\npeer ncf-1|fab-0");
    }

    @Test
    void snmpbulkwalkReadsTheWholeAgent() throws IOException {
        String output = run("snmpbulkwalk", "-v2c", "-c", "public", "-On", "-m", "", "-t", "20", leaf.snmp(), ".1.3");

        assertThat(output)
                .contains(".1.3.6.1.2.1.1.5.0 = STRING: \"ncp-0\"")
                .contains(".1.3.6.1.2.1.2.2.1.16.1 = Counter32: " + outOctets % (1L << 32))
                .contains(".1.3.6.1.2.1.31.1.1.1.1.4 = STRING: \"eth-3\"")
                .contains(".1.3.6.1.2.1.31.1.1.1.10.1 = Counter64: " + outOctets)
                .contains("No more variables left")
                .doesNotContain("not increasing");
    }

    @Test
    void theAgentIgnoresAWrongCommunityAndRefusesWrites() throws IOException {
        String name = ".1.3.6.1.2.1.1.5.0";

        assertThat(run("snmpget", "-v2c", "-c", "other", "-m", "", "-t", "0.3", "-r", "0", leaf.snmp(), name))
                .contains("Timeout");
        assertThat(run("snmpset", "-v2c", "-c", "public", "-m", "", "-t", "20", leaf.snmp(), name, "s", "new"))
                .contains("notWritable");
    }

    private static String run(String... command) throws IOException {
        Process process;
        try {
            process = new ProcessBuilder(command).redirectErrorStream(true).start();
        } catch (IOException e) {
            return abort(command[0] + " is not installed");
        }
        try (InputStream out = process.getInputStream()) {
            return new String(out.readAllBytes(), StandardCharsets.UTF_8);
        } finally {
            process.destroy();
        }
    }
}
