package io.fabrictwin.operations.hosts;

import io.fabrictwin.analytics.store.HostSeries;
import io.fabrictwin.analytics.store.HostTable;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.formats.hosts.HostNames;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A port's host, and what its NICs counted over a time.
 *
 * @param nics the port's own NIC where that is known, and otherwise all of the host's; none where the host sent nothing
 */
public record PortHost(String port, String host, HostPort.Source source, List<Nic> nics) {
    /**
     * One NIC's means. What it does not report is NaN, which is null in JSON.
     *
     * @param onThisPort false where it is not known which of the host's NICs this is
     * @param pausedShare of the time, the leaf kept it paused
     * @param pausingShare of the time, it kept the leaf paused
     */
    public record Nic(
            String name,
            boolean onThisPort,
            double inBps,
            double outBps,
            double pausedShare,
            double pausingShare,
            double droppedPerS,
            double sequenceErrorsPerS,
            double timeoutsPerS,
            double retransmitsPerS) {}

    /** Returns null where the port's host is not known. The range must have an end. */
    public static @Nullable PortHost read(HostTable table, String port, TimeRange range) {
        HostPort place = HostPorts.read(table).on(port);
        if (place == null) {
            return null;
        }
        List<String> reported = new HostNames(table.reporting(range).keySet()).findAll(place.host());
        List<HostSeries> all = reported.isEmpty()
                ? List.of()
                : table.series(Kind.NIC, reported, List.of(range.fromNs(), range.toNs()));
        List<HostSeries> own =
                all.stream().filter(nic -> place.isNic(nic.names())).toList();
        return new PortHost(
                port,
                place.host(),
                place.source(),
                (own.isEmpty() ? all : own)
                        .stream()
                                .map(nic -> new Nic(
                                        nic.name(),
                                        !own.isEmpty(),
                                        8 * nic.value(Metric.IN_BYTES, 0),
                                        8 * nic.value(Metric.OUT_BYTES, 0),
                                        nic.value(Metric.PFC_IN_NS, 0) / 1e9,
                                        nic.value(Metric.PFC_OUT_NS, 0) / 1e9,
                                        nic.value(Metric.DROPPED_PACKETS, 0),
                                        nic.value(Metric.SEQUENCE_ERRORS, 0),
                                        nic.value(Metric.TIMEOUTS, 0),
                                        nic.value(Metric.RETRANSMITS, 0)))
                                .toList());
    }
}
