package io.fabrictwin.twin.links;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One device's window, summarised for the fabric as a whole.
 *
 * @param periodNs how often it reports; 0 until that is known
 * @param restarted whether its uptime or its counters began anew
 * @param meanBps the mean load of its links in the busier direction; NaN where they have no byte counters
 * @param layout its links and then its ports; the same object for as long as they do not change
 * @param ends the status of each end of the layout
 * @param traffic that of each port, in the order of the layout, and then of the whole device
 * @param lacksVoqBytes whether it has never given a VOQ's byte count
 */
public record DeviceReport(
        @Nullable Role role,
        String collector,
        long firstArrivalNs,
        long arrivalNs,
        long periodNs,
        boolean restarted,
        long values,
        int lateFrames,
        double meanBps,
        List<Socket> layout,
        List<EndStatus> ends,
        List<TrafficSample> traffic,
        boolean lacksVoqBytes) {

    /**
     * A port or a link's end, and what is plugged into it.
     *
     * @param speedBps 0 where it is not known
     */
    public record Socket(
            String name, boolean isPort, @Nullable Endpoint peer, long speedBps) {}
}
