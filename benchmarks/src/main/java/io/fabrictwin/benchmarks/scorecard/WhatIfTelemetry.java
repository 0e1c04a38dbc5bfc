package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.emulator.scenario.TelemetryQuality;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a what-if is given of a trial's telemetry: the signals that one kind of box exports. */
enum WhatIfTelemetry {
    /** All that the emulator has but credits. */
    WATERMARKS,
    /** VOQ bytes, and links' bytes and cells. */
    SONIC,
    /** No VOQ, and links' cells alone. */
    EOS,
    /** No VOQ, and links' bytes and cells. */
    COUNTERS;

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean reports(Kind kind, Metric metric) {
        return switch (this) {
            case WATERMARKS -> TelemetryQuality.Tier.WATERMARKS.reports(kind, metric);
            case SONIC -> TelemetryQuality.Tier.VOQ_BYTES.reports(kind, metric);
            case EOS ->
                COUNTERS.reports(kind, metric)
                        && (kind != Kind.LINK || (metric != Metric.IN_BYTES && metric != Metric.OUT_BYTES));
            case COUNTERS -> TelemetryQuality.Tier.COUNTERS.reports(kind, metric);
        };
    }

    /** Those that a tier of the command line stands for. */
    static List<WhatIfTelemetry> at(TelemetryQuality.Tier tier) {
        return switch (tier) {
            case LINK_STATE -> List.of();
            case COUNTERS -> List.of(COUNTERS, EOS);
            case VOQ_BYTES -> List.of(SONIC);
            case WATERMARKS, FULL -> List.of(WATERMARKS);
        };
    }

    /** Cells alone give bytes only with their size, so the config of such a fabric has that too. */
    FabricSettings told(FabricSettings usual, Trial trial) {
        return this != EOS
                ? usual
                : new FabricSettings(
                        usual.transport(),
                        usual.baseLatencyNs(),
                        usual.pauseThresholdBytes(),
                        usual.plan(),
                        Map.of(Setting.CELL_BYTES, (double)
                                trial.scenario().hardware().cellBytes()));
    }

    TelemetrySource thin(TelemetrySource whole) {
        return new TelemetrySource() {
            @Override
            public @Nullable Telemetry next() throws IOException {
                Telemetry next = whole.next();
                return next instanceof Frame frame ? thin(frame) : next;
            }

            @Override
            public void close() throws IOException {
                whole.close();
            }
        };
    }

    private Frame thin(Frame frame) {
        FrameBuilder builder = new FrameBuilder(frame.device());
        for (Readings table : frame.tables()) {
            List<Metric> metrics = Metric.of(table.kind()).stream()
                    .filter(metric -> table.has(metric) && reports(table.kind(), metric))
                    .toList();
            for (int row = 0; row < table.rows(); row++) {
                for (Metric metric : metrics) {
                    if (table.has(row, metric) && metric.type() == Metric.Type.TEXT) {
                        builder.put(table.kind(), table.name(row), table.timeNs(row), metric, table.text(row, metric));
                    } else if (table.has(row, metric)) {
                        builder.put(
                                table.kind(), table.name(row), table.timeNs(row), metric, table.number(row, metric));
                    }
                }
            }
        }
        return builder.build(frame.collector(), frame.arrivalNs());
    }
}
