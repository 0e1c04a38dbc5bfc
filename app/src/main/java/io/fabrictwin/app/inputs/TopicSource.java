package io.fabrictwin.app.inputs;

import io.fabrictwin.analytics.kafka.KafkaConnection;
import io.fabrictwin.app.broker.KafkaKeys;
import io.fabrictwin.collectors.importers.ForeignMessages;
import io.fabrictwin.collectors.runtime.CollectorSettings;
import io.fabrictwin.collectors.runtime.Target;
import io.fabrictwin.collectors.session.ProbeResult;
import io.fabrictwin.collectors.session.SampleSink;
import io.fabrictwin.collectors.session.Session;
import io.fabrictwin.collectors.session.Source;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Scope;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka topic that gnmic or Telegraf writes. To the collector it is one target, which speaks for many devices.
 *
 * @param group whose offsets keep the place in the topic
 * @param profile a gNMI profile's name or file; null for all that are built in
 */
public record TopicSource(
        KafkaConnection connection,
        String topic,
        String group,
        @Nullable String profile,
        Duration reorderWindow) implements Source {
    private static final Duration MAX_REORDER_WINDOW = Duration.ofMinutes(1);

    /** Reads the config's {@code inputs}, and returns the collector's settings with them among its targets. */
    public static CollectorSettings addTo(CollectorSettings collector, YamlSection root) {
        YamlSection inputs = root.section("inputs");
        List<Target> targets = new ArrayList<>(collector.targets());
        for (String name : inputs.keys()) {
            if (targets.stream().anyMatch(target -> target.name().equals(name))) {
                throw inputs.error(name, "a target has this name too; give the input another");
            }
            targets.add(new Target(
                    name,
                    List.of(read(
                            inputs.section(name),
                            root.section("kafka").text("topic-prefix", "fabric-twin") + ".input."
                                    + root.text("fabric", Scope.DEFAULT_FABRIC) + "." + name))));
        }
        return new CollectorSettings(
                collector.name(),
                collector.interval(),
                collector.shard(),
                collector.shards(),
                targets,
                collector.targetsFile(),
                collector.aliases());
    }

    @Override
    public String protocol() {
        return "kafka";
    }

    @Override
    public Session start(SampleSink feed) {
        return TopicSession.start(this, feed);
    }

    @Override
    public ProbeResult probe(String device) {
        throw new BadInputException(
                device + " is a Kafka topic: save some of its records to a file, and try 'convert' on that");
    }

    private static TopicSource read(YamlSection input, String usualGroup) {
        KafkaConnection connection = KafkaKeys.connection(input);
        if (connection == null) {
            input.text("address");
            throw input.error("address", "give the broker's host:port");
        }
        String topic = input.text("topic");
        if (!topic.matches("[\\w.-]{1,249}")) {
            throw input.error("topic", "a topic's name is 1 to 249 letters, digits, dots, dashes or underscores");
        }
        Duration window = input.duration("reorder-window", ForeignMessages.DEFAULT_WINDOW);
        if (window.compareTo(MAX_REORDER_WINDOW) > 0) {
            throw input.error("reorder-window", "must be at most 1m");
        }
        return new TopicSource(connection, topic, input.text("group-id", usualGroup), profile(input), window);
    }

    private static @Nullable String profile(YamlSection input) {
        Path file = input.path("profile");
        if (file == null) {
            return null;
        }
        return input.value("profile", name -> {
            String profile = Files.isRegularFile(file) ? file.toString() : name;
            // Refuses a wrong one now, with its line, rather than in the session.
            new ForeignMessages(profile, Duration.ZERO, frame -> {}).drain();
            return profile;
        });
    }
}
