package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.gnmi.profile.GnmiProfile;
import io.fabrictwin.collectors.gnmi.state.MappingOptions;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.gnmi.wire.Encoding;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A target's gNMI keys but for its address. The top of the config gives the defaults of all targets.
 *
 * @param profile null to pick one from the box's capabilities
 * @param encoding null for the best that the box has
 * @param timeout how long an answer may take
 * @param retryTimer the longest wait between attempts, or zero to follow the sample period
 * @param heartbeat how often the box should repeat what it would otherwise leave out as unchanged
 */
public record GnmiOptions(
        Credentials credentials,
        @Nullable GnmiProfile profile,
        @Nullable Encoding encoding,
        Duration timeout,
        Duration retryTimer,
        Duration keepalive,
        int maxMessageBytes,
        boolean suppressRedundant,
        Duration heartbeat,
        MappingOptions mapping) {

    /** Five minutes between pings is the least that gRPC servers allow unless they are told otherwise. */
    public static final GnmiOptions DEFAULT = new GnmiOptions(
            Credentials.DEFAULT,
            null,
            null,
            Duration.ofSeconds(10),
            Duration.ZERO,
            Duration.ofMinutes(5),
            64 << 20,
            false,
            Duration.ofMinutes(1),
            MappingOptions.DEFAULT);

    private static final Duration SHORTEST = Duration.ofMillis(100);
    private static final Duration LONGEST = Duration.ofHours(1);
    private static final int MAX_MESSAGE_BYTES = 1 << 30;

    public static GnmiOptions read(YamlSection section, GnmiOptions defaults) {
        GnmiProfile profile = GnmiProfile.REGISTRY.read(section);
        long maxMessageBytes = section.bytes("max-msg-size", defaults.maxMessageBytes());
        if (maxMessageBytes < 1 || maxMessageBytes > MAX_MESSAGE_BYTES) {
            throw section.error("max-msg-size", "must be between 1 byte and 1GiB");
        }
        return new GnmiOptions(
                Credentials.read(section, defaults.credentials()),
                profile == null ? defaults.profile() : profile,
                section.has("encoding") ? section.value("encoding", GnmiProfile::encoding) : defaults.encoding(),
                duration(section, "timeout", defaults.timeout()),
                duration(section, "retry-timer", defaults.retryTimer()),
                duration(section, "keepalive", defaults.keepalive()),
                (int) maxMessageBytes,
                section.flag("suppress-redundant", defaults.suppressRedundant()),
                duration(section, "heartbeat-interval", defaults.heartbeat()),
                MappingOptions.read(section, defaults.mapping()));
    }

    private static Duration duration(YamlSection section, String key, Duration fallback) {
        Duration duration = section.duration(key, fallback);
        if (section.has(key) && (duration.compareTo(SHORTEST) < 0 || duration.compareTo(LONGEST) > 0)) {
            throw section.error(key, "must be between 100ms and 1h");
        }
        return duration;
    }
}
