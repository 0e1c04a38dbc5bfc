package io.fabrictwin.twin.topology;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.wire.results.Incident;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What an earlier twin of a fabric knew, for one that starts with no saved state.
 *
 * @param asOfNs the end of that twin's last window
 * @param devices those that it monitored
 * @param workedEnds the ports and link ends that have been seen up
 * @param peers the far end that each link end last named
 */
public record KnownFabric(
        long asOfNs,
        Set<String> devices,
        Set<Endpoint> workedEnds,
        Map<Endpoint, Endpoint> peers,
        List<Incident> openIncidents) {
    public static final KnownFabric NOTHING = new KnownFabric(0, Set.of(), Set.of(), Map.of(), List.of());
}
