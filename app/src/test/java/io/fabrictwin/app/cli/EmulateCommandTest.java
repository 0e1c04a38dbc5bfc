package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmulateCommandTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    private int run(String... args) {
        return Cli.run(new PrintWriter(out), new PrintWriter(err), args);
    }

    @Test
    void servingListsTheDevicesAndTheScript(@TempDir Path folder) {
        Path config = folder.resolve("fabric.yaml");

        assertThat(run("emulate", "--gnmi-port=0", "--snmp-port=0", "--duration=10ms", "--write-config=" + config))
                .isZero();

        assertThat(out.toString()).contains("Serving 12 devices", "ncf-3", "link-down", "ncp-3|fab-2");
        assertThat(config).content().contains("\"ncp-0\": {address: \"127.0.0.1:");
    }

    @Test
    void aBusyPortGetsOneClearLine() throws IOException {
        try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(run("emulate", "--gnmi-port=" + busy.getLocalPort(), "--snmp-port=0"))
                    .isEqualTo(Cli.FAILURE);

            assertThat(err.toString())
                    .hasLineCount(1)
                    .contains("cannot serve gNMI at 127.0.0.1:" + busy.getLocalPort());
        }
    }

    @Test
    void aRecordingCanBeReadBackAndIsNeverReplaced(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("small.ftr");

        assertThat(run("emulate", "--duration=2s", "--output=" + file)).isZero();
        long size = Files.size(file);
        assertThat(run("emulate", "--output=" + file)).isEqualTo(Cli.BAD_INPUT);
        assertThat(run("convert", file.toString())).isZero();

        assertThat(file).hasSize(size);
        assertThat(err.toString()).contains("exists already");
        assertThat(out.toString()).contains("ncp-7,link,fab-7,peer,ncf-3|fab-15");
    }
}
