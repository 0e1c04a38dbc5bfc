package io.fabrictwin.app.emulate;

import io.fabrictwin.app.output.Format;
import io.fabrictwin.app.output.Json;
import io.fabrictwin.app.output.Table;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.serve.ServedDevice;
import io.fabrictwin.emulator.serve.ServedFabric;
import io.fabrictwin.schemas.fabric.FabricSettings;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** Where a served fabric's devices listen, and what will happen to them. */
public record ServedReport(Dialect dialect, String community, List<ServedDevice> devices, List<ScriptedFault> faults) {
    public static ServedReport of(ServedFabric fabric, Dialect dialect) {
        return new ServedReport(
                dialect, ServedFabric.COMMUNITY, fabric.devices(), ScriptedFault.of(fabric.faults(), Scenario.NEVER));
    }

    public void print(PrintWriter out) {
        out.println("Serving " + Format.count(devices.size(), "device") + " in the " + Json.label(dialect)
                + " dialect: gNMI without TLS, and SNMP v2c with the community '" + community + "'.");
        out.println();
        Table table = new Table("DEVICE", "ROLE", "GNMI", "SNMP");
        devices.forEach(device -> table.row(device.name(), device.role().label(), device.gnmi(), device.snmp()));
        table.print(out);
        ScriptedFault.print(faults, out);
    }

    /** Writes a config with every device as a gNMI target. */
    public void writeConfig(Path file, Scenario scenario, FabricSettings settings) throws IOException {
        String profile = dialect == Dialect.NATIVE ? "emulator" : Json.label(dialect);
        // Neither vendor reports it.
        String linkSpeed = dialect == Dialect.NATIVE || scenario.topology().ends() == 0
                ? ""
                : ", link-speed: " + scenario.topology().linkSpeedBps(0);
        StringBuilder yaml = new StringBuilder("""
                sample-interval: %dms
                insecure: true
                hardware:
                  base-latency-ns: %d
                  pause-threshold-bytes: %d
                targets:
                """.formatted(
                scenario.telemetry().periodNs() / 1_000_000, settings.baseLatencyNs(), settings.pauseThresholdBytes()));
        for (ServedDevice device : devices) {
            yaml.append("  %s: {address: \"%s\", profile: %s%s}\n"
                    .formatted(Json.writeCompact(device.name()), device.gnmi(), profile, linkSpeed));
        }
        try (OutputStream out = NewFile.open(file)) {
            out.write(yaml.toString().getBytes(StandardCharsets.UTF_8));
        }
    }
}
