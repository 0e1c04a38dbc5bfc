package io.fabrictwin.operations.jobs;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.fabrictwin.schemas.wire.results.Incident;
import java.util.List;

/**
 * An incident with the jobs that it touches.
 *
 * @param avoidHosts a Slurm host list; empty where there is none to avoid
 */
public record ExposedIncident(@JsonUnwrapped Incident incident, List<String> jobs, String avoidHosts) {}
