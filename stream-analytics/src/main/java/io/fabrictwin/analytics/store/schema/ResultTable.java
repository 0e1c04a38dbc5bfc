package io.fabrictwin.analytics.store.schema;

import com.google.protobuf.Message;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Forecast;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.OpticWindow;
import io.fabrictwin.schemas.wire.results.Results;
import java.util.List;

/** The results that are few, and are stored a row each. {@code tables.sql} has their keys; a new field adds its own column. */
@SuppressWarnings("ImmutableEnumChecker") // The columns never change.
public enum ResultTable {
    DEVICES("device_windows", DeviceWindow.getDefaultInstance()),
    LATENCIES("latency_windows", LatencyWindow.getDefaultInstance()),
    FORECASTS("forecasts", Forecast.getDefaultInstance()),
    OPTICS("optic_windows", OpticWindow.getDefaultInstance()),
    INCIDENTS("incidents", Incident.getDefaultInstance()),
    INCIDENT_VERSIONS("incident_versions", Incident.getDefaultInstance()),
    /** It tells readers how far the results go, so it is written last. */
    FABRIC("fabric_windows", FabricWindow.getDefaultInstance());

    private final String view;
    private final MessageColumns columns;

    ResultTable(String view, Message prototype) {
        this.view = view;
        this.columns = new MessageColumns(prototype);
    }

    public String view() {
        return view;
    }

    public String table() {
        return view + Schema.TABLE_SUFFIX;
    }

    public MessageColumns columns() {
        return columns;
    }

    public List<? extends Message> rowsOf(Results results) {
        return switch (this) {
            case DEVICES -> results.getDevicesList();
            case LATENCIES -> results.getLatenciesList();
            case FORECASTS -> results.getForecastsList();
            case OPTICS -> results.getOpticsList();
            case INCIDENTS, INCIDENT_VERSIONS -> results.getIncidentsList();
            case FABRIC -> results.hasOverview() ? List.of(results.getOverview()) : List.of();
        };
    }

    /** Whether a row has the columns {@code time} and {@code window_ns}. */
    public boolean isWindowed() {
        return this != INCIDENTS && this != INCIDENT_VERSIONS;
    }

    List<String> statements() {
        return List.of(
                TableClauses.addColumns(
                        table(),
                        columns.columns().stream()
                                .map(column -> Sql.name(column.name()) + " " + column.type() + " CODEC(ZSTD)")
                                .toList()),
                "CREATE OR REPLACE VIEW " + view + " AS SELECT * FROM " + table() + " FINAL");
    }
}
