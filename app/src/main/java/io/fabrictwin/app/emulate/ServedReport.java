package io.fabrictwin.app.emulate;

import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.live.LiveFabric;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.serve.ServedDevice;
import io.fabrictwin.emulator.serve.ServedFabric;
import io.fabrictwin.emulator.topology.HostLayout;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.formats.hosts.HostList;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.catalogue.BinName;
import io.fabrictwin.schemas.fabric.FabricSettings;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where a served fabric's devices listen, and what will happen to them. */
public record ServedReport(
        Dialect dialect,
        String community,
        List<ServedDevice> devices,
        @Nullable String hostsUrl,
        List<ScriptedFault> faults) {
    private static final int FEW_HOSTS = 64;

    public static ServedReport of(ServedFabric fabric, Dialect dialect) {
        return new ServedReport(
                dialect,
                ServedFabric.COMMUNITY,
                fabric.devices(),
                fabric.hostsUrl(),
                ScriptedFault.of(fabric.faults(), Scenario.NEVER));
    }

    public void print(PrintWriter out) {
        boolean isFboss = dialect == Dialect.FBOSS;
        out.println(
                "Serving " + Format.count(devices.size(), "device") + " in the " + Json.label(dialect) + " dialect: "
                        + (isFboss
                                ? "what fboss2 prints, over HTTP."
                                : "gNMI without TLS, and SNMP v2c with the community '" + community + "'."));
        out.println();
        Table table = isFboss ? new Table("DEVICE", "ROLE", "URL") : new Table("DEVICE", "ROLE", "BOX", "GNMI", "SNMP");
        for (ServedDevice device : devices) {
            if (isFboss) {
                table.row(device.name(), device.role().label(), device.url());
            } else {
                table.row(device.name(), device.role().label(), device.box(), device.gnmi(), device.snmp());
            }
        }
        table.print(out);
        if (hostsUrl != null) {
            out.println();
            out.println("Each host's metrics are at " + hostsUrl + "/HOST/metrics, and the jobs' pods at " + hostsUrl
                    + "/pods.");
        }
        ScriptedFault.print(faults, out);
    }

    /** The config's lines that have the hosts scraped. */
    public static String scraping(String hostsUrl, HostLayout hosts) {
        return "prometheus:\n  hosts: {scrape: \"%s/{host}/metrics\", hosts: \"%s\", interval: %s}\n"
                .formatted(
                        hostsUrl,
                        HostList.compress(IntStream.range(0, hosts.count())
                                .mapToObj(hosts::name)
                                .toList()),
                        hosts.count() <= FEW_HOSTS ? "5s" : "15s");
    }

    /** Writes a config with every box as a target. */
    public void writeConfig(Path file, Scenario scenario, FabricSettings settings) throws IOException {
        String yaml = """
        sample-interval: %dms
        hardware:
          base-latency-ns: %d
          pause-threshold-bytes: %d
        """.formatted(
                scenario.telemetry().periodNs() / 1_000_000, settings.baseLatencyNs(), settings.pauseThresholdBytes());
        yaml += targets(scenario.topology(), 0);
        if (hostsUrl != null) {
            yaml += scraping(hostsUrl, scenario.topology().hosts())
                    + "jobs: {source: kube-state-metrics, url: \"%s/pods\", interval: 5s}\n".formatted(hostsUrl);
        }
        try (OutputStream out = NewFile.open(file)) {
            out.write(yaml.getBytes(StandardCharsets.UTF_8));
        }
    }

    /** The keys of a config that say how to read the boxes. The first so many devices are polled over SNMP as well, if they have it. */
    public String targets(Topology topology, int withSnmp) {
        // No vendor reports it, and an emulated link need not have a known platform's speed.
        String linkSpeed =
                dialect == Dialect.NATIVE || topology.ends() == 0 ? "" : ", link-speed: " + topology.linkSpeedBps(0);
        return IntStream.range(0, devices.size())
                .mapToObj(index -> "  %s: {%s%s}\n"
                        .formatted(
                                Json.writeCompact(devices.get(index).box()),
                                access(devices.get(index), index < withSnmp),
                                linkSpeed))
                .distinct()
                .collect(Collectors.joining(
                        "", (dialect == Dialect.EOS ? latencyBins() : "") + "insecure: true\ntargets:\n", ""));
    }

    private String access(ServedDevice device, boolean withSnmp) {
        if (dialect == Dialect.FBOSS) {
            return "fboss: {command: [curl, -gsSf, --noproxy, \"*\", \"%s\"]}".formatted(device.url());
        }
        return "address: \"%s\", profile: %s"
                        .formatted(device.gnmi(), dialect == Dialect.NATIVE ? "emulator" : Json.label(dialect))
                + (withSnmp ? ", snmp: {address: \"%s\", community: %s}".formatted(device.snmp(), community) : "");
    }

    private static String latencyBins() {
        List<Long> edgesNs = LiveFabric.LATENCY_BIN_EDGES_NS;
        return IntStream.range(0, edgesNs.size())
                .mapToObj(bin ->
                        bin + ": " + (edgesNs.get(bin) == BinName.ENDLESS ? "inf" : edgesNs.get(bin) / 1000 + "us"))
                .collect(Collectors.joining(", ", "latency-bins: {", "}\n"));
    }
}
