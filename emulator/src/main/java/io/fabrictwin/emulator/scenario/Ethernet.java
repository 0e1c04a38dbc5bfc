package io.fabrictwin.emulator.scenario;

import io.fabrictwin.schemas.input.YamlSection;

/**
 * The packet switches of the transports that are not scheduled.
 *
 * @param pfc whether a full switch pauses its senders; without it, it drops. Adaptive routing is always lossless
 * @param ecn whether senders slow down on marks; only under ECMP
 * @param ecnMinBytes the queue at which marking begins
 * @param ecnMaxBytes the queue past which every packet is marked
 */
public record Ethernet(boolean pfc, boolean ecn, long ecnMinBytes, long ecnMaxBytes) {
    public static final Ethernet DEFAULT = new Ethernet(true, true, 100_000, 400_000);

    static Ethernet read(YamlSection yaml) {
        Ethernet ethernet = new Ethernet(
                yaml.flag("pfc", DEFAULT.pfc),
                yaml.flag("ecn", DEFAULT.ecn),
                Units.bytes(yaml, "ecn-min-bytes", DEFAULT.ecnMinBytes),
                Units.bytes(yaml, "ecn-max-bytes", DEFAULT.ecnMaxBytes));
        if (ethernet.ecnMinBytes >= ethernet.ecnMaxBytes) {
            throw yaml.error("ecn-min-bytes must be less than ecn-max-bytes");
        }
        return ethernet;
    }
}
