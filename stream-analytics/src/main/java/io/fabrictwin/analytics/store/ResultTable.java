package io.fabrictwin.analytics.store;

import com.google.protobuf.Message;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Forecast;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.schemas.wire.results.PortWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.schemas.wire.results.VoqWindow;

/** The tables that hold the twin's results, each with the messages that are its rows. */
@SuppressWarnings("ImmutableEnumChecker") // Messages are immutable.
enum ResultTable {
    FABRIC("fabric_windows", FabricWindow.getDefaultInstance(), Results.OVERVIEW_FIELD_NUMBER),
    DEVICES("device_windows", DeviceWindow.getDefaultInstance(), Results.DEVICES_FIELD_NUMBER),
    LINKS("link_windows", LinkWindow.getDefaultInstance(), Results.LINKS_FIELD_NUMBER),
    PORTS("port_windows", PortWindow.getDefaultInstance(), Results.PORTS_FIELD_NUMBER),
    VOQS("voq_windows", VoqWindow.getDefaultInstance(), Results.VOQS_FIELD_NUMBER),
    LATENCIES("latency_windows", LatencyWindow.getDefaultInstance(), Results.LATENCIES_FIELD_NUMBER),
    FORECASTS("forecasts", Forecast.getDefaultInstance(), Results.FORECASTS_FIELD_NUMBER),
    INCIDENTS("incidents", Incident.getDefaultInstance(), Results.INCIDENTS_FIELD_NUMBER),
    INCIDENT_VERSIONS("incident_versions", Incident.getDefaultInstance(), Results.INCIDENTS_FIELD_NUMBER);

    private final String view;
    private final Message prototype;
    private final int field;

    ResultTable(String view, Message prototype, int field) {
        this.view = view;
        this.prototype = prototype;
        this.field = field;
    }

    String view() {
        return view;
    }

    String table() {
        return view + Schema.TABLE_SUFFIX;
    }

    Message prototype() {
        return prototype;
    }

    /** The number of the field of {@link Results} that holds its rows. */
    int field() {
        return field;
    }

    /** Whether a row has the columns {@code time} and {@code window_ns}. */
    boolean isWindowed() {
        return !(prototype instanceof Incident);
    }
}
