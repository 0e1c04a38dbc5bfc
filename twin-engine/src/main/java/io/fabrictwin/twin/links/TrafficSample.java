package io.fabrictwin.twin.links;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.twin.rates.DeviceView;
import io.fabrictwin.twin.rates.EntityTable;
import io.fabrictwin.twin.senders.PortReading;
import java.util.List;

/**
 * What a port or a whole device carried since its last sample. What is not counted is NaN.
 *
 * @param bits both ways together
 * @param intakeShare of those, what came from its host
 * @param seconds NaN where the window brought no news of its bytes
 * @param pausing the share of the time for which it paused its host; the most that this can be, where only frames are counted
 * @param dropsPerS in packets; NaN where the window brought no news of them
 */
public record TrafficSample(double bits, double intakeShare, double seconds, double pausing, double dropsPerS) {
    static TrafficSample ofPort(EntityTable ports, int row, double packetBytes) {
        double speedBps = ports.level(row, Metric.SPEED_BPS);
        double frames = ports.rate(row, Metric.PFC_OUT_FRAMES);
        double timed = ports.rate(row, Metric.PFC_OUT_NS) / 1e9;
        double counted = speedBps > 0 ? frames * PortReading.LONGEST_PAUSE_BITS / speedBps : Math.signum(frames);
        double bytes = ports.delta(row, Metric.IN_BYTES) + ports.delta(row, Metric.OUT_BYTES);
        return new TrafficSample(
                8 * bytes,
                ports.delta(row, Metric.IN_BYTES) / bytes,
                ports.seconds(row, Metric.OUT_BYTES),
                timed > 0 || Double.isNaN(counted) ? timed : counted,
                dropsPerS(ports, row, packetBytes));
    }

    /** Its drops are those of its chips or of its VOQs, whichever are more. */
    static TrafficSample ofDevice(DeviceView view, List<TrafficSample> ports, double packetBytes) {
        double bps = ports.stream()
                .mapToDouble(port -> port.bits / port.seconds)
                .filter(each -> each > 0)
                .sum();
        return new TrafficSample(
                bps,
                Double.NaN,
                1,
                Double.NaN,
                most(totalDropsPerS(view.own(), packetBytes), totalDropsPerS(view.voqs(), packetBytes)));
    }

    private static double totalDropsPerS(EntityTable table, double packetBytes) {
        double total = Double.NaN;
        for (int row = 0; row < table.size(); row++) {
            double own = dropsPerS(table, row, packetBytes);
            total = Double.isNaN(total) ? own : own > 0 ? total + own : total;
        }
        return total;
    }

    private static double dropsPerS(EntityTable table, int row, double packetBytes) {
        return most(
                table.delta(row, Metric.DROPPED_PACKETS) / table.seconds(row, Metric.DROPPED_PACKETS),
                table.delta(row, Metric.DROPPED_BYTES) / table.seconds(row, Metric.DROPPED_BYTES) / packetBytes);
    }

    private static double most(double a, double b) {
        return Double.isNaN(a) || b > a ? b : a;
    }
}
