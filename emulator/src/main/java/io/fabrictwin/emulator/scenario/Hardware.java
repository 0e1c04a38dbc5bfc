package io.fabrictwin.emulator.scenario;

import io.fabrictwin.formats.yaml.YamlSection;

/**
 * The constants of the emulated chips.
 *
 * @param cellBytes the payload of a full cell
 * @param packing whether a cell may carry parts of two packets
 * @param leafDelayNs the pipeline of a leaf, paid on the way in and again on the way out
 * @param hopDelayNs fibre and pipeline, for each link crossed
 * @param pauseThresholdBytes what an ingress port holds before it pauses its host
 * @param bufferBytes what a leaf holds in all its VOQs before it drops
 * @param linkBufferBytes what an element queues for one link before it holds back the senders
 * @param watchdogNs how long a VOQ may go without a credit before it is deleted
 * @param localDetectionNs until the two ends of a dead link stop using it
 * @param remoteDetectionNs until the other devices stop sending toward it
 * @param isolationErrorRate errored cells for each cell, above which a link is isolated
 * @param isolationPollNs how often that is checked
 */
public record Hardware(
        int cellBytes,
        int creditBytes,
        int packetBytes,
        boolean packing,
        long leafDelayNs,
        long hopDelayNs,
        long pauseThresholdBytes,
        long bufferBytes,
        long linkBufferBytes,
        long watchdogNs,
        long localDetectionNs,
        long remoteDetectionNs,
        double isolationErrorRate,
        long isolationPollNs) {

    private static final long SHORTEST_WATCHDOG_NS = 1_000_000;

    public static final Hardware DEFAULT = new Hardware(
            256,
            4096,
            4096,
            true,
            600,
            400,
            1_000_000,
            8_000_000_000L,
            262_144,
            500_000_000,
            1_000,
            100_000,
            1.0 / 61_035_156,
            1_000_000_000);

    /** The delay of an idle path over so many links, without the time to send the packet. */
    public long pathDelayNs(int links) {
        return 2 * leafDelayNs + links * hopDelayNs;
    }

    /** How long a request takes to reach the egress scheduler, and a credit to come back: each way. */
    public long creditDelayNs(int links) {
        return Math.max(2, links) * hopDelayNs;
    }

    static Hardware read(YamlSection yaml) {
        Hardware hardware = new Hardware(
                (int) yaml.integer("cell-bytes", DEFAULT.cellBytes, 64, 1024),
                (int) yaml.integer("credit-bytes", DEFAULT.creditBytes, 256, 1 << 20),
                (int) yaml.integer("packet-bytes", DEFAULT.packetBytes, 64, 1 << 20),
                yaml.flag("packing", DEFAULT.packing),
                Units.nanos(yaml, "leaf-delay", DEFAULT.leafDelayNs),
                Units.nanos(yaml, "hop-delay", DEFAULT.hopDelayNs),
                Units.bytes(yaml, "pause-threshold-bytes", DEFAULT.pauseThresholdBytes),
                Units.bytes(yaml, "buffer-bytes", DEFAULT.bufferBytes),
                Units.bytes(yaml, "link-buffer-bytes", DEFAULT.linkBufferBytes),
                Units.positiveNanos(yaml, "credit-watchdog", DEFAULT.watchdogNs),
                Units.nanos(yaml, "local-detection", DEFAULT.localDetectionNs),
                Units.nanos(yaml, "remote-detection", DEFAULT.remoteDetectionNs),
                yaml.number("isolation-error-rate", DEFAULT.isolationErrorRate, 0, 1),
                Units.positiveNanos(yaml, "isolation-poll", DEFAULT.isolationPollNs));
        if (Math.min(hardware.pauseThresholdBytes, hardware.bufferBytes) < 2L * hardware.packetBytes) {
            throw yaml.error("pause-threshold-bytes and buffer-bytes must each hold two packets");
        }
        if (hardware.watchdogNs < SHORTEST_WATCHDOG_NS) {
            throw yaml.error("credit-watchdog", "must be 1ms or more");
        }
        if (hardware.remoteDetectionNs < hardware.localDetectionNs) {
            throw yaml.error("remote-detection cannot be shorter than local-detection");
        }
        return hardware;
    }
}
