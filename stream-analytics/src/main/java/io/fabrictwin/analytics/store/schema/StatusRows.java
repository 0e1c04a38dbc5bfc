package io.fabrictwin.analytics.store.schema;

import io.fabrictwin.analytics.store.client.RowBuffer;
import io.fabrictwin.analytics.store.client.RowStream;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** A target's status as a row, both ways. */
public final class StatusRows {
    public static final List<String> COLUMNS = List.of(
            "collector",
            "arrival",
            "device",
            "protocol",
            "state",
            "last_data",
            "clock_skew_ns",
            "mapped_values",
            "unmapped_values",
            "bad_values",
            "dropped_frames",
            "last_error");

    private StatusRows() {}

    public static void write(TargetStatus status, RowBuffer out) {
        TargetStatus.Counts counts = status.counts();
        out.text(status.collector())
                .int64(status.arrivalNs())
                .text(status.device())
                .text(status.protocol())
                .text(status.state().name().toLowerCase(Locale.ROOT))
                .nullableInt64(status.lastDataNs())
                .nullableInt64(status.clockSkewNs())
                .int64(counts.mappedValues())
                .int64(counts.unmappedValues())
                .int64(counts.badValues())
                .int64(counts.droppedFrames())
                .text(status.lastError());
    }

    public static TargetStatus read(RowStream in) throws IOException {
        return new TargetStatus(
                in.text(),
                in.int64(),
                in.text(),
                in.text(),
                TargetStatus.State.valueOf(in.text().toUpperCase(Locale.ROOT)),
                in.nullableInt64(),
                in.nullableInt64(),
                new TargetStatus.Counts(in.int64(), in.int64(), in.int64(), in.int64()),
                in.text());
    }
}
