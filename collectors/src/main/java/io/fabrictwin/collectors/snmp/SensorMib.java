package io.fabrictwin.collectors.snmp;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snmp4j.smi.Integer32;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.Variable;

/** ENTITY-SENSOR-MIB, and Cisco's MIB that it was made from. Their tables are alike, and their thresholds are not. */
enum SensorMib {
    STANDARD("1.3.6.1.2.1.99.1.1.1.", "1.3.6.1.4.1.30065.3.12.1.1.1."),
    CISCO("1.3.6.1.4.1.9.9.91.1.1.1.1.", "1.3.6.1.4.1.9.9.91.1.2.1.1.");

    /** The ends of a sensor value's range, which stand for no value. */
    private static final long OUT_OF_RANGE = 1_000_000_000;

    /** A sensor's warning thresholds, in its own units. */
    record Limits(@Nullable Long low, @Nullable Long high) {}

    private final String sensors;
    private final String thresholds;

    SensorMib(String sensors, String thresholds) {
        this.sensors = sensors;
        this.thresholds = thresholds;
    }

    OID type() {
        return new OID(sensors + 1);
    }

    OID scale() {
        return new OID(sensors + 2);
    }

    OID precision() {
        return new OID(sensors + 3);
    }

    OID value() {
        return new OID(sensors + 4);
    }

    OID status() {
        return new OID(sensors + 5);
    }

    /** Arista's low and high warnings; or Cisco's severity, relation and value. */
    List<OID> thresholdColumns() {
        return (this == STANDARD ? Stream.of(1, 3) : Stream.of(2, 3, 4))
                .map(column -> new OID(thresholds + column))
                .toList();
    }

    /** By the sensor's index. */
    Map<Integer, Limits> limits(Walker.Table table) {
        List<OID> columns = thresholdColumns();
        Map<Integer, Limits> limits = new HashMap<>();
        List<OID> rows = new ArrayList<>(table.column(columns.get(0)).rows().keySet());
        if (this == STANDARD) {
            rows.forEach(row -> limits.put(
                    row.get(0),
                    new Limits(signed(table.value(columns.get(0), row)), signed(table.value(columns.get(1), row)))));
            return limits;
        }
        // The least severe come first, and stand. Relations 1 and 2 are "less than", and 3 and 4 "greater than".
        rows.sort(Comparator.comparing(row -> Objects.requireNonNullElse(table.number(columns.get(0), row), 0L)));
        for (OID row : rows) {
            long relation = Objects.requireNonNullElse(table.number(columns.get(1), row), 0L);
            Long value = signed(table.value(columns.get(2), row));
            limits.merge(
                    row.get(0),
                    new Limits(
                            relation == 1 || relation == 2 ? value : null,
                            relation == 3 || relation == 4 ? value : null),
                    (first, next) -> new Limits(
                            first.low() != null ? first.low() : next.low(),
                            first.high() != null ? first.high() : next.high()));
        }
        return limits;
    }

    static @Nullable Long signed(@Nullable Variable value) {
        return value instanceof Integer32 && Math.abs(value.toLong()) < OUT_OF_RANGE
                ? Long.valueOf(value.toLong())
                : null;
    }
}
