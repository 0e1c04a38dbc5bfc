package io.fabrictwin.collectors.gnmi.state;

import io.fabrictwin.collectors.gnmi.profile.KnownPlatforms;
import io.fabrictwin.schemas.input.Text;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The speed of links whose box gives none: the config's, or else that of their platform. */
final class LinkSpeeds {
    private static final int MAX_PLATFORMS = 256;
    private final MappingOptions options;
    private final Map<String, Long> byPlatform = new TreeMap<>();

    LinkSpeeds(MappingOptions options) {
        this.options = options;
    }

    /** 0 where it is not known. */
    long of(Entry link) {
        if (options.linkSpeedBps() > 0 || link.rule.platform().isEmpty()) {
            return options.linkSpeedBps();
        }
        String platform = link.rule.platform().render(link);
        if (platform == null || (byPlatform.size() >= MAX_PLATFORMS && !byPlatform.containsKey(platform))) {
            return 0;
        }
        return byPlatform.computeIfAbsent(
                platform, name -> options.linkSpeedsByPlatform().getOrDefault(name, KnownPlatforms.linkSpeedBps(name)));
    }

    /** A sentence for each platform that the config says nothing of. */
    List<String> assumptions() {
        return byPlatform.entrySet().stream()
                .filter(known -> !options.linkSpeedsByPlatform().containsKey(known.getKey()))
                .map(
                        known -> known.getValue() == 0
                                ? "The speed of fabric links on the platform " + Text.quote(known.getKey())
                                        + " is not known."
                                : "Assumed "
                                        + BigDecimal.valueOf(known.getValue(), 9)
                                                .stripTrailingZeros()
                                                .toPlainString()
                                        + " Gb/s for each fabric link on the platform " + Text.quote(known.getKey())
                                        + ", from the table of known platforms. link-speed or platform-link-speeds overrides it.")
                .toList();
    }
}
