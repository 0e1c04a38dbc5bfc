package io.fabrictwin.emulator.scenario;

import io.fabrictwin.emulator.topology.Part;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a scenario from YAML. Each method throws {@link BadInputException} with the line and key at fault. */
public final class ScenarioFile {
    private static final int VERSION = 1;

    private ScenarioFile() {}

    public static Scenario read(Path file) {
        return read(YamlFile.read(file), null);
    }

    /** Reads text that errors will call {@code name}. */
    public static Scenario parse(String name, String text) {
        return read(YamlFile.parse(name, text), null);
    }

    /** A seed that is given replaces the file's own, for the placement of jobs too. */
    public static Scenario read(YamlSection root, @Nullable Long givenSeed) {
        if (root.integer("version", VERSION, 1, Integer.MAX_VALUE) != VERSION) {
            throw root.error("version", "this release reads scenarios of version " + VERSION + " only");
        }
        long ownSeed = root.integer("seed", 1, Long.MIN_VALUE, Long.MAX_VALUE);
        long seed = givenSeed == null ? ownSeed : givenSeed;
        Topology fabric = FabricSection.read(root);
        YamlSection hosts = root.section("hosts");
        int rails = (int) hosts.integer("rails", 0, 1, 64);
        Topology topology = rails == 0 ? fabric : within(hosts, () -> fabric.withHosts(rails));
        List<Job> jobs = new ArrayList<>();
        BitSet taken = new BitSet();
        for (YamlSection job : root.sections("jobs")) {
            jobs.add(job(job, "job-" + jobs.size(), topology, taken, seed + jobs.size()));
        }
        Scenario scenario = new Scenario(
                topology,
                Hardware.read(root.section("hardware")),
                root.choice("transport", Transport.SCHEDULED),
                Ethernet.read(root.section("ethernet")),
                root.flag("aggregation", false),
                jobs,
                Background.read(root.section("background")),
                root.sections("faults").stream()
                        .map(fault -> Fault.read(fault, topology))
                        .toList(),
                TelemetryQuality.read(root.section("telemetry")),
                Units.positiveNanos(root, "duration", Scenario.NEVER),
                seed);
        root.rejectUnknownKeys();
        return scenario;
    }

    /** Gives the errors of a step that knows nothing of YAML the place of its section. */
    static <T> T within(YamlSection yaml, Supplier<T> step) {
        try {
            return step.get();
        } catch (BadInputException e) {
            throw yaml.error(String.valueOf(e.getMessage()));
        }
    }

    private static Job job(YamlSection yaml, String defaultName, Topology topology, BitSet taken, long seed) {
        Nccl nccl = nccl(yaml);
        List<Integer> ports = ports(yaml, nccl == null ? 1 : nccl.gpusPerHost(), topology, taken, seed);
        if (ports.size() < 2) {
            throw yaml.error("a job needs two ports or more, and has " + ports.size() + "; give each job its 'ranks'");
        }
        List<YamlSection> steps = yaml.has("steps") ? yaml.sections("steps") : List.of(yaml);
        if (steps.isEmpty()) {
            throw yaml.error("steps", "lists no step");
        }
        YamlSection stragglers = yaml.section("stragglers");
        Job job = new Job(
                yaml.text("name", defaultName),
                ports,
                steps.stream().map(Step::read).toList(),
                yaml.integer("iterations", Job.ENDLESS, 1, Integer.MAX_VALUE),
                Units.nanos(yaml, "start", 0),
                Units.nanos(yaml, "stop", Scenario.NEVER),
                Units.nanos(yaml, "jitter", 0),
                stragglers.number("chance", 0, 0, 1),
                Units.nanos(stragglers, "delay", 0),
                (int) yaml.integer("class", 0, 0, Scenario.CLASSES - 1));
        return within(yaml, () -> job.withNccl(nccl));
    }

    private static @Nullable Nccl nccl(YamlSection job) {
        if (job.isSection("nccl")) {
            return Nccl.read(job.section("nccl"));
        }
        return job.flag("nccl", false) ? Nccl.DEFAULT : null;
    }

    private static List<Integer> ports(YamlSection yaml, int gpusPerHost, Topology topology, BitSet taken, long seed) {
        if (!yaml.has("ports")) {
            int ranks = (int) yaml.integer("ranks", topology.ports() - taken.cardinality(), 2, Integer.MAX_VALUE);
            Placement placement = yaml.choice("placement", Placement.SPREAD);
            return within(yaml, () -> placement.place(topology, ranks, gpusPerHost, taken, seed));
        }
        List<Integer> ports = new ArrayList<>();
        for (String name : yaml.texts("ports")) {
            Part part = within(yaml, () -> topology.part(name));
            if (part.kind() != Kind.PORT || taken.get(part.index())) {
                throw yaml.error("ports", Text.quote(name) + " is not a free port to a host");
            }
            taken.set(part.index());
            ports.add(part.index());
        }
        return ports;
    }
}
