package io.fabrictwin.collectors.snmp;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Frames in a form that is easy to assert on. */
final class Frames {
    private Frames() {}

    /** The last value of each series, by such keys as {@code port et1 in_bytes}. */
    static Map<String, String> values(List<Frame> frames) {
        Map<String, String> values = new TreeMap<>();
        for (Frame frame : frames) {
            for (Readings table : frame.tables()) {
                table.gone().forEach(name -> values.put(table.kind().label() + " " + name, "gone"));
                for (int row = 0; row < table.rows(); row++) {
                    for (Metric metric : Metric.ALL) {
                        if (table.has(row, metric)) {
                            String series = (table.kind().label() + " " + table.name(row)).strip();
                            values.put(series + " " + metric.label(), table.format(row, metric));
                        }
                    }
                }
            }
        }
        return values;
    }
}
