package io.fabrictwin.app.config;

import io.fabrictwin.analytics.kafka.KafkaSettings;
import io.fabrictwin.app.broker.KafkaKeys;
import io.fabrictwin.app.console.ConsoleSettings;
import io.fabrictwin.app.inputs.JobSettings;
import io.fabrictwin.app.inputs.TopicSource;
import io.fabrictwin.app.storage.StoreConfig;
import io.fabrictwin.collectors.runtime.CollectorSettings;
import io.fabrictwin.formats.yaml.FabricSettingsKeys;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.operations.alerts.AlertSettings;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Scope;
import java.nio.file.Path;
import java.util.Map;

/** The config file. Each part reads its own keys, and holds its own defaults. */
public record Config(
        String fabric,
        FabricSettings settings,
        CollectorSettings collector,
        KafkaSettings kafka,
        StoreConfig store,
        JobSettings jobs,
        ConsoleSettings console,
        AlertSettings alerts) {

    public static Config load(Path file, Map<String, String> environment) {
        return read(YamlFile.read(file, environment));
    }

    public static Config defaults() {
        return read(YamlFile.parse("the default config", ""));
    }

    private static Config read(YamlSection root) {
        Config config = new Config(
                fabricName(root),
                FabricSettingsKeys.read(root),
                TopicSource.addTo(CollectorSettings.read(root), root),
                KafkaKeys.read(root),
                StoreConfig.read(root),
                JobSettings.read(root.section("jobs")),
                ConsoleSettings.read(root.section("console")),
                AlertSettings.read(root.section("alerts")));
        root.rejectUnknownKeys();
        return config;
    }

    private static String fabricName(YamlSection root) {
        String name = root.text("fabric", Scope.DEFAULT_FABRIC);
        if (!name.matches("[\\w.-]{1,64}")) {
            throw root.error("fabric", "a fabric's name is 1 to 64 letters, digits, dots, dashes or underscores");
        }
        return name;
    }
}
