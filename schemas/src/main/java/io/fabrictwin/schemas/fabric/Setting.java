package io.fabrictwin.schemas.fabric;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** A figure that a site may need to change. The config, Kafka and the store all know it by its {@link #key}. */
public enum Setting {
    CONFIRM_SAMPLES("detection", 2, 1, 20),
    CLEAR_SAMPLES("detection", 6, 1, 100),
    SETTLE_SAMPLES("detection", 3, 1, 60),
    SILENT_SAMPLES("detection", 3.5, 2, 100),
    FLAP_MEMORY_S("detection", 900, 1, 86_400),
    SLOWDOWN("detection", 0.03, 0.001, 1),
    BUSY_LOAD("detection", 0.01, 1e-6, 1),
    STOPPED_PORTS("detection", 4, 1, 1e6),
    DEEP_QUEUE_PATHS("detection", 8, 1, 1e6),
    DROP_SHARE("detection", 1e-6, 0, 1),
    DROPS_PER_S("detection", 10, 0, 1e12),
    ERROR_RISE("detection", 8, 3, 1e9),
    ERRORS_OVER_SIBLINGS("detection", 300, 2, 1e12),
    BAD_CELL_SHARE("detection", 1e-9, 0, 1),
    SILENT_LOSS_SHARE("detection", 1e-4, 0, 1),
    /** 0 where there is none. */
    P99_LIMIT_NS("detection", 0, 0, 1e10),

    /** The payload of Jericho2's largest cell. */
    CELL_BYTES("hardware", 256, 16, 1 << 16),
    /** RoCE's largest MTU. */
    PACKET_BYTES("hardware", 4096, 64, 1 << 30),
    /** The default of Broadcom's SDK. */
    CREDIT_WATCHDOG_NS("hardware", 500e6, 1e6, 1e12),
    /** SONiC isolates a link at one bad cell in 61,035,156. */
    ISOLATION_ERROR_RATE("hardware", 1.0 / 61_035_156, 1e-15, 1),
    ISOLATION_CORRECTED_RATE("hardware", 1e-4, 1e-8, 5e-4),
    /** 0 where it is not known. */
    FAILOVER_NS("hardware", 0, 0, 1e10);

    private final String section;
    private final double usual;
    private final double least;
    private final double most;

    Setting(String section, double usual, double least, double most) {
        this.section = section;
        this.usual = usual;
        this.least = least;
        this.most = most;
    }

    public String section() {
        return section;
    }
    /** Within its section. */
    public String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public double usual() {
        return usual;
    }

    public double least() {
        return least;
    }

    public double most() {
        return most;
    }
    /** Keys that a later release added are left out. */
    public static Map<Setting, Double> fromKeys(Map<String, Double> figures) {
        Map<Setting, Double> known = new EnumMap<>(Setting.class);
        for (Setting setting : values()) {
            Double figure = figures.get(setting.key());
            if (figure != null) {
                known.put(setting, figure);
            }
        }
        return known;
    }
}
