package io.fabrictwin.twin.load;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.twin.bursts.BurstEvidence;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ports that talk to each other, in bursts that they send together.
 *
 * @param loads what each of its ports sends and receives, in the same order
 * @param duty the share of the time that its busiest port needs for its bytes at line rate
 * @param periodS the time from one burst to the next; NaN where the counters do not show it
 * @param heldBack how many times longer a burst takes for a host that pauses its port; else 1
 * @param pausedSenders whether the fabric paused its senders
 * @param volumes who sends to whom, leaf by leaf; empty where no VOQ counts it
 * @param leaves what each of its leaves sends and receives
 */
public record Job(
        List<Endpoint> ports,
        List<PortLoad> loads,
        double duty,
        double periodS,
        double heldBack,
        boolean pausedSenders,
        List<Volume> volumes,
        List<Share> leaves,
        Bursts bursts) {

    /** Whether a host that pauses its port costs it more than 2%. */
    public boolean isHeldBack() {
        return heldBack > 1.02;
    }

    /**
     * One port's mean rates, from its host and to it.
     *
     * @param unpausedShare of its speed, what its host lets it send
     * @param source the one leaf that nearly all its bytes come from; empty where there are several, or no VOQ tells
     */
    public record PortLoad(double speedBps, double inBps, double outBps, double unpausedShare, String source) {}

    /** A mean rate from one leaf to another, or to itself. */
    public record Volume(String from, String to, double bps) {}

    /**
     * One leaf's part in the job, as mean rates over the fabric.
     *
     * @param mostUpBps the highest rate that it may ask for during a burst, should the job really be several
     * @param deliveredBps all that its ports send to their hosts, local traffic included
     * @param counted whether VOQs or links counted what crosses the fabric; otherwise all is taken to
     */
    public record Share(
            String leaf,
            double upBps,
            double downBps,
            double mostUpBps,
            double mostDownBps,
            double deliveredBps,
            Rush rush,
            boolean counted) {}

    /**
     * The start of a burst, while its senders still have bytes for every port of a leaf and not only for the busiest.
     *
     * @param bps the most that the leaf then asks of its links
     * @param time the share of the time for which that lasts
     * @param ownTime the share of the time that its own busiest port needs
     */
    public record Rush(double bps, double time, double ownTime) {
        static final Rush NONE = new Rush(0, 0, 0);
    }

    /**
     * How bursts reach its busier ports.
     *
     * @param ports how many of them were looked at
     * @param queues the VOQs that compete for one port; 0 where no VOQ is seen
     * @param watermarks whether the recording has them
     * @param evidence what they say; null where they show no queue
     * @param portsPerVoq sending ports for each VOQ
     * @param sampleS the time that a watermark covers
     */
    public record Bursts(
            int ports,
            int queues,
            boolean watermarks,
            @Nullable BurstEvidence evidence,
            double portsPerVoq,
            double portSpeedBps,
            double portBps,
            double sampleS) {}
}
