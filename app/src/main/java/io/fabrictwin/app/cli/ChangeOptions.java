package io.fabrictwin.app.cli;

import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.twin.whatif.Changes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that change a fabric. They add to those of a scenario file. */
final class ChangeOptions {
    @Option(
            names = "--fail",
            paramLabel = "PART",
            description = "Lose a device, or a link or port given as 'device|name'. May be repeated.")
    List<String> fail = new ArrayList<>();

    @Option(names = "--drain", paramLabel = "PART", description = "Take a part out of service. May be repeated.")
    List<String> drain = new ArrayList<>();

    @Option(
            names = "--restore",
            paramLabel = "PART",
            description = "Bring back a part that is down, or 'all'. May be repeated.")
    List<String> restore = new ArrayList<>();

    @Option(names = "--add-elements", paramLabel = "N", description = "Add elements, cabled like those there are.")
    int addElements;

    @Option(
            names = "--link-speed",
            paramLabel = "[PART=]SPEED",
            description = "The speed usable for payload, such as 366G, of all links or of one part's. May be repeated.")
    List<String> linkSpeeds = new ArrayList<>();

    @Option(names = "--load", paramLabel = "FACTOR", description = "Scale every job's bytes: 1.3 is 30%% more.")
    double load = 1;

    @Option(
            names = "--scenario",
            paramLabel = "FILE",
            description = "A YAML file whose keys are the names of these flags.")
    @Nullable
    Path scenario;

    Changes read() {
        Changes flags = new Changes(
                fail,
                drain,
                restore,
                addElements,
                linkSpeeds.stream().map(Changes.LinkSpeed::parse).toList(),
                load);
        if (scenario == null) {
            return flags;
        }
        YamlSection yaml = YamlFile.read(scenario);
        Changes file = read(yaml);
        yaml.rejectUnknownKeys();
        return file.and(flags);
    }

    /** Reads a scenario file's keys, and leaves any others to the caller. */
    private static Changes read(YamlSection yaml) {
        List<Changes.LinkSpeed> speeds;
        try {
            speeds = yaml.texts("link-speed").stream()
                    .map(Changes.LinkSpeed::parse)
                    .toList();
        } catch (BadInputException e) {
            throw yaml.error("link-speed", String.valueOf(e.getMessage()));
        }
        return new Changes(
                yaml.texts("fail"),
                yaml.texts("drain"),
                yaml.texts("restore"),
                (int) yaml.integer("add-elements", 0, 0, Changes.MOST_ADDED),
                speeds,
                yaml.number("load", 1, 1 / Changes.MOST_LOAD, Changes.MOST_LOAD));
    }
}
