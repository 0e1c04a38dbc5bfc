package io.fabrictwin.emulator.truth;

import java.util.List;

/**
 * What happened in one sample period.
 *
 * @param endNs in Unix nanoseconds, as in the recording
 * @param ports the egress ports that sent a packet
 * @param voqs those that held a byte
 */
public record TruthWindow(long endNs, Latency latency, List<PortTruth> ports, List<VoqTruth> voqs) {

    /** The packets that left by one port. */
    public record PortTruth(String device, String port, Latency latency) {}

    /**
     * One VOQ, on its ingress device and named as in telemetry.
     *
     * @param creditBps the mean over the period
     * @param busyShare the share of the period for which it held anything
     */
    public record VoqTruth(
            String device, String name, double meanDepthBytes, long peakBytes, double creditBps, double busyShare) {}
}
