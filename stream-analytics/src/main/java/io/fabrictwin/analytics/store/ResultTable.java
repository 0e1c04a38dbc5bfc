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
import java.util.List;
import java.util.function.Function;

/** The tables that hold the twin's results, each with the messages that are its rows. */
@SuppressWarnings("ImmutableEnumChecker") // Messages are immutable, and the functions hold no state.
enum ResultTable {
    FABRIC(
            "fabric_windows",
            FabricWindow.getDefaultInstance(),
            results -> results.hasOverview() ? List.of(results.getOverview()) : List.of()),
    DEVICES("device_windows", DeviceWindow.getDefaultInstance(), Results::getDevicesList),
    LINKS("link_windows", LinkWindow.getDefaultInstance(), Results::getLinksList),
    PORTS("port_windows", PortWindow.getDefaultInstance(), Results::getPortsList),
    VOQS("voq_windows", VoqWindow.getDefaultInstance(), Results::getVoqsList),
    LATENCIES("latency_windows", LatencyWindow.getDefaultInstance(), Results::getLatenciesList),
    FORECASTS("forecasts", Forecast.getDefaultInstance(), Results::getForecastsList),
    INCIDENTS("incidents", Incident.getDefaultInstance(), Results::getIncidentsList),
    INCIDENT_VERSIONS("incident_versions", Incident.getDefaultInstance(), Results::getIncidentsList);

    private final String view;
    private final Message prototype;
    private final Function<Results, List<? extends Message>> rows;

    ResultTable(String view, Message prototype, Function<Results, List<? extends Message>> rows) {
        this.view = view;
        this.prototype = prototype;
        this.rows = rows;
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

    List<? extends Message> rows(Results results) {
        return rows.apply(results);
    }

    /** Whether a row has the columns {@code time} and {@code window_ns}. */
    boolean isWindowed() {
        return !(prototype instanceof Incident);
    }
}
