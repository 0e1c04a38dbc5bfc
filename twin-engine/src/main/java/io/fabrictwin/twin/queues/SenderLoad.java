package io.fabrictwin.twin.queues;

import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import java.util.List;

/**
 * What a receiver must know of a sending leaf as a whole.
 *
 * @param periodNs how often it reports
 * @param busyPorts how many of its ports send
 * @param portSpeedBps their mean speed
 * @param portBps their mean rate
 * @param sentBps the rate of all its ports together
 * @param feeders the ports that feed each VOQ where every sending port has one destination; else 0
 * @param paused how many of its ports pause their hosts; -1 where it does not count pause frames
 * @param pausedPorts the first few of them
 */
record SenderLoad(
        Tier tier,
        long periodNs,
        Uplinks uplinks,
        Demand demand,
        int busyPorts,
        double portSpeedBps,
        double portBps,
        double sentBps,
        double feeders,

        int paused,
        List<String> pausedPorts) {

    /** The share of the time for which one of its ports sends; NaN where not known. */
    double portLoad() {
        return portBps / portSpeedBps;
    }

    void write(Encoder out) {
        out.choice(tier).number(periodNs);
        uplinks.write(out);
        demand.write(out);
        out.number(busyPorts).real(portSpeedBps).real(portBps).real(sentBps);
        out.real(feeders).number(paused).texts(pausedPorts);
    }

    static SenderLoad read(Decoder in) {
        return new SenderLoad(
                in.choice(Tier.ALL),
                in.number(),
                Uplinks.read(in),
                Demand.read(in),
                in.integer(),
                in.real(),
                in.real(),
                in.real(),
                in.real(),
                in.integer(),
                in.texts());
    }
}
