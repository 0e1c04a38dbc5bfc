package io.fabrictwin.app.cli;

import io.fabrictwin.app.output.ProbeReport;
import io.fabrictwin.collectors.gnmi.GnmiOptions;
import io.fabrictwin.collectors.gnmi.GnmiSource;
import io.fabrictwin.collectors.names.ProtocolJoin;
import io.fabrictwin.collectors.runtime.Target;
import io.fabrictwin.collectors.session.Address;
import io.fabrictwin.collectors.session.ProbeResult;
import io.fabrictwin.collectors.snmp.SnmpSource;
import io.fabrictwin.formats.table.SampleTableWriter;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Frame;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Reads a box once, and says what the twin can make of it. */
@Command(name = "probe", description = "Read a box once, and say which of the twin's features its data supports.")
final class ProbeCommand implements Callable<Integer> {
    private static final String PASSWORD_VARIABLE = "FABRIC_TWIN_PASSWORD";
    private static final String COMMUNITY_VARIABLE = "FABRIC_TWIN_COMMUNITY";

    @Mixin
    OutputOptions output = new OutputOptions();

    @Mixin
    ConfigOption config = new ConfigOption();

    @Option(names = "--gnmi", paramLabel = "HOST:PORT", description = "The box's gNMI server.")
    @Nullable
    String gnmi;

    @Option(names = "--snmp", paramLabel = "HOST:PORT", description = "The box's SNMP agent, read with v2c.")
    @Nullable
    String snmp;

    @Option(
            names = "--target",
            paramLabel = "NAME",
            description = "A target of the config, read with all its keys, such as those of SNMP v3.")
    @Nullable
    String target;

    @Option(names = "--samples", description = "Print what was read as a sample table.")
    boolean samples;

    /** The flags that are keys of a target. They are read as the config's are, so that both mean the same. */
    private final Map<String, String> gnmiKeys = new LinkedHashMap<>();

    private final Map<String, String> snmpKeys = new LinkedHashMap<>();
    private final Map<String, String> commonKeys = new LinkedHashMap<>();

    @Option(
            names = "--profile",
            paramLabel = "PROFILE",
            description = "A built-in profile, or a YAML file. By default one is picked from what the box says it is.")
    void profile(String nameOrFile) {
        commonKeys.put("profile", nameOrFile);
    }

    @Option(names = "--timeout", paramLabel = "DURATION", description = "How long to wait for each answer.")
    void timeout(String duration) {
        commonKeys.put("timeout", duration);
    }

    @Option(
            names = "--community",
            paramLabel = "COMMUNITY",
            description = "The SNMP community. Better, set " + COMMUNITY_VARIABLE + ", which no shell history keeps.")
    void community(String community) {
        snmpKeys.put("community", community);
    }

    @Option(names = "--insecure", description = "Use gNMI in plain text, without TLS.")
    void insecure(boolean on) {
        gnmiKeys.put("insecure", Boolean.toString(on));
    }

    @Option(names = "--skip-verify", description = "Use TLS, but take any certificate.")
    void skipVerify(boolean on) {
        gnmiKeys.put("skip-verify", Boolean.toString(on));
    }

    @Option(names = "--tls-ca", paramLabel = "FILE", description = "The authority that signed the box's certificate.")
    void tlsCa(String file) {
        gnmiKeys.put("tls-ca", file);
    }

    @Option(
            names = "--tls-cert",
            paramLabel = "FILE",
            description = "The client's certificate, for a box that wants one.")
    void tlsCert(String file) {
        gnmiKeys.put("tls-cert", file);
    }

    @Option(names = "--tls-key", paramLabel = "FILE", description = "That certificate's key.")
    void tlsKey(String file) {
        gnmiKeys.put("tls-key", file);
    }

    @Option(
            names = "--tls-server-name",
            paramLabel = "NAME",
            description = "The name in the box's certificate, if it is not the host's.")
    void tlsServerName(String name) {
        gnmiKeys.put("tls-server-name", name);
    }

    @Option(
            names = "--username",
            paramLabel = "NAME",
            description = "The gNMI user. The password is taken from " + PASSWORD_VARIABLE + ".")
    void username(String name) {
        gnmiKeys.put("username", name);
        gnmiKeys.put("password", System.getenv().getOrDefault(PASSWORD_VARIABLE, ""));
    }

    @Override
    public Integer call() throws IOException {
        if (samples && output.json) {
            throw new BadInputException("--samples prints a sample table, so it cannot go with --json");
        }
        Target box = box();
        List<ProbeResult> results =
                box.sources().stream().map(source -> source.probe(box.name())).toList();
        ProbeResult result = ProbeResult.combine(results.size() > 1 ? ProtocolJoin.join(box.name(), results) : results);
        if (samples) {
            SampleTableWriter table = new SampleTableWriter(output.out());
            for (Frame frame : result.frames()) {
                table.write(frame);
            }
            table.flush();
            result.notes().forEach(note -> output.err().println("note: " + Text.printable(note)));
            result.tally().badExamples().forEach(bad -> output.err().println("warning: skipped " + bad));
        } else {
            ProbeReport report = ProbeReport.of(result);
            output.print(report, report::print);
        }
        if (result.frames().isEmpty() && samples) {
            output.err().println("fabric-twin: nothing was mapped; probe without --samples to see what the box sent");
        }
        return result.frames().isEmpty() ? Cli.FAILURE : 0;
    }

    private Target box() {
        if (Stream.of(gnmi, snmp, target).filter(Objects::nonNull).count() != 1) {
            throw new BadInputException(
                    "give one of --gnmi HOST:PORT, --snmp HOST:PORT, or --target NAME with --config");
        }
        if ((target == null) != (config.file == null)) {
            throw new BadInputException("--target and --config go together");
        }
        refuse(gnmiKeys, gnmi != null, "--gnmi");
        refuse(snmpKeys, snmp != null, "--snmp");
        refuse(commonKeys, target == null, "--gnmi or --snmp");
        if (target != null) {
            return config.load().collector().target(target);
        }
        String text = Objects.requireNonNull(gnmi == null ? snmp : gnmi);
        Address address = Address.parse(text, GnmiSource.DEFAULT_PORT);
        Map<String, String> keys = new LinkedHashMap<>(gnmi == null ? snmpKeys : gnmiKeys);
        keys.putAll(commonKeys);
        if (gnmi == null && System.getenv(COMMUNITY_VARIABLE) != null) {
            keys.putIfAbsent("community", System.getenv(COMMUNITY_VARIABLE));
        }
        keys.put("address", text);
        try {
            YamlSection section = YamlFile.parse("", Json.writeCompact(keys));
            return new Target(
                    address.host(),
                    List.of(
                            gnmi == null
                                    ? SnmpSource.read(section, address.host())
                                    : new GnmiSource(address, GnmiOptions.read(section, GnmiOptions.DEFAULT))));
        } catch (BadInputException e) {
            throw new BadInputException(String.valueOf(e.getMessage())
                    .replaceFirst("^:1: (?=[\\w-]+:)", "--")
                    .replaceFirst("^:1: ", ""));
        }
    }

    private static void refuse(Map<String, String> keys, boolean allowed, String goesWith) {
        if (!allowed && !keys.isEmpty()) {
            throw new BadInputException("--" + keys.keySet().iterator().next() + " goes only with " + goesWith);
        }
    }
}
