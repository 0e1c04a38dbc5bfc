package io.fabrictwin.collectors.gnmi.profile;

import io.fabrictwin.collectors.session.ProfileRegistry;
import io.fabrictwin.schemas.input.Quantities;
import java.util.List;
import java.util.regex.Pattern;

/** The speeds of the fabric links of known platforms. Their sources are beside them, in the resource. */
public final class KnownPlatforms {
    private static final List<Platform> ALL = ProfileRegistry.resource("platforms").sections("platforms").stream()
            .map(row -> new Platform(
                    row.value("name", RuleReader::regex), row.value("link-speed", Quantities::bitsPerSecond)))
            .toList();

    private record Platform(Pattern name, long linkSpeedBps) {}

    private KnownPlatforms() {}

    /** What one link carries of payload, or 0 for a platform that is not known. */
    public static long linkSpeedBps(String platform) {
        return ALL.stream()
                .filter(known -> known.name().matcher(platform).matches())
                .mapToLong(Platform::linkSpeedBps)
                .findFirst()
                .orElse(0);
    }
}
