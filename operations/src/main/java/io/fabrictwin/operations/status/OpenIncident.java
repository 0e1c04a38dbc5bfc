package io.fabrictwin.operations.status;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.fabrictwin.operations.handling.Handling;
import io.fabrictwin.schemas.wire.results.Incident;

/**
 * An open incident, with what people have done about it. In JSON they are one object.
 *
 * @param inMaintenance whether a stored window covers its fault, so that it sends no alert
 */
public record OpenIncident(
        @JsonUnwrapped Incident incident, @JsonUnwrapped Handling handling, boolean inMaintenance) {}
