package io.fabrictwin.twin.queues;

import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import java.util.List;

/**
 * What a receiver must know of a sending leaf as a whole.
 *
 * @param periodNs how often it has news of its traffic
 * @param sentBps the rate of all its ports together
 * @param pausedPorts the first few of its ports that pause their hosts
 * @param counted whether its traffic counters rose in this window; a rate may be held over from an earlier one
 */
record SenderLoad(
        Tier tier,
        long periodNs,
        Uplinks uplinks,
        Demand demand,
        double sentBps,
        List<String> pausedPorts,
        boolean counted) {

    void write(Encoder out) {
        out.choice(tier).number(periodNs);
        uplinks.write(out);
        demand.write(out);
        out.real(sentBps).texts(pausedPorts).flag(counted);
    }

    static SenderLoad read(Decoder in) {
        return new SenderLoad(
                in.choice(Tier.ALL), in.number(), Uplinks.read(in), Demand.read(in), in.real(), in.texts(), in.flag());
    }
}
