package io.fabrictwin.formats.yaml;

import io.fabrictwin.formats.csv.CablingPlan;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.fabric.Transport;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The keys of a config file that describe the fabric itself. */
public final class FabricSettingsKeys {
    private FabricSettingsKeys() {}

    /** Reads the keys {@code transport}, {@code hardware}, {@code detection} and {@code cabling-plan} of a config file. */
    public static FabricSettings read(YamlSection root) {
        YamlSection hardware = root.section("hardware");
        Path plan = root.path("cabling-plan");
        Map<Setting, Double> changed = new EnumMap<>(Setting.class);
        YamlSection detection = root.section("detection");
        for (Setting setting : Setting.values()) {
            YamlSection section = setting.section().equals("hardware") ? hardware : detection;
            if (section.has(setting.key())) {
                changed.put(setting, section.number(setting.key(), 0, setting.least(), setting.most()));
            }
        }
        return new FabricSettings(
                root.choice("transport", Transport.SCHEDULED),
                hardware.has("base-latency-ns") ? hardware.integer("base-latency-ns", 0, 1, 1_000_000_000L) : null,
                hardware.has("pause-threshold-bytes")
                        ? hardware.integer("pause-threshold-bytes", 0, 1, 1L << 40)
                        : null,
                plan == null ? List.of() : CablingPlan.read(plan),
                changed);
    }
}
