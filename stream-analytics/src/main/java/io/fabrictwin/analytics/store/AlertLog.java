package io.fabrictwin.analytics.store;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.RowBuffer;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.schemas.telemetry.Scope;
import java.util.List;

/** What each alert receiver was last told of each fault, so that a restart neither repeats nor forgets an alert. */
public final class AlertLog {

    /** The delivery with an empty incident marks when a receiver was first configured. */
    public record Delivery(
            String incident, String kind, String subject, String severity, boolean firing, long detectedNs) {
        public Delivery resolved() {
            return new Delivery(incident, kind, subject, severity, false, detectedNs);
        }
    }

    private final ClickHouse server;
    private final Scope scope;

    AlertLog(ClickHouse server, Scope scope) {
        this.server = server;
        this.scope = scope;
    }

    /** The receiver's first mark, all that is firing, and whatever was sent since a time. */
    public List<Delivery> read(String receiver, long sinceNs) {
        return server.list(
                row -> new Delivery(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        row.getBoolean(5),
                        row.getLong(6)),
                "SELECT incident, kind, subject, severity, firing, toUnixTimestamp64Nano(detected)"
                        + " FROM alert_deliveries WHERE ? AND receiver = ? AND (firing OR incident = '' OR sent_at >= ?)",
                scope,
                receiver,
                new Sql.Time(sinceNs));
    }

    public void write(String receiver, Delivery delivery) {
        RowBuffer row = new RowBuffer().scope(scope).text(receiver).text(delivery.incident());
        row.text(delivery.kind())
                .text(delivery.subject())
                .text(delivery.severity())
                .int8(delivery.firing() ? 1 : 0)
                .int64(delivery.detectedNs());
        server.insert(
                "alert_deliveries_data",
                List.of("fabric", "run", "receiver", "incident", "kind", "subject", "severity", "firing", "detected"),
                row);
    }
}
