package io.fabrictwin.collectors.snmp;

import io.fabrictwin.collectors.session.Address;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.input.Secret;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The keys of an {@code snmp} section, but for its address.
 *
 * @param profile null to pick one by what the box says it is
 * @param interfaces as the profile's, which it replaces
 * @param links as the profile's, which it replaces
 * @param maxRepetitions the most values to ask for in one request
 * @param maxRows the most rows to take from one column
 */
record SnmpSettings(
        Credentials credentials,
        @Nullable SnmpProfile profile,
        @Nullable Role role,
        @Nullable String interfaces,
        @Nullable String links,
        Duration timeout,
        int retries,
        int maxRepetitions,
        int maxRequestsPerSecond,
        int maxRows,
        boolean allowNonIncreasingOids,
        @Nullable Address trapListen,
        @Nullable Secret trapCommunity) {

    static final SnmpSettings DEFAULTS = new SnmpSettings(
            new Credentials.Community(new Secret("public")),
            null,
            null,
            null,
            null,
            Duration.ofSeconds(3),
            2,
            24,
            100,
            100_000,
            false,
            null,
            null);

    private static final int TRAP_PORT = 162;

    /** These settings, with what the section gives in place of them. */
    SnmpSettings overriddenBy(YamlSection section) {
        SnmpProfile ownProfile = SnmpProfile.REGISTRY.read(section);
        Secret ownTrapCommunity = section.secret("trap-community");
        Duration ownTimeout = section.duration("timeout", timeout);
        if (ownTimeout.toMillis() < 10 || ownTimeout.toSeconds() > 60) {
            throw section.error("timeout", "must be from 10ms to 60s");
        }
        return new SnmpSettings(
                Credentials.read(section, credentials),
                ownProfile == null ? profile : ownProfile,
                optional(section, "role", role, text -> YamlSection.constant(Role.class, text)),
                optional(section, "interfaces", interfaces, SnmpProfile::regex),
                optional(section, "links", links, SnmpProfile::regex),
                ownTimeout,
                (int) section.integer("retries", retries, 0, 10),
                (int) section.integer("max-repetitions", maxRepetitions, 1, 200),
                (int) section.integer("max-requests-per-second", maxRequestsPerSecond, 1, 10_000),
                (int) section.integer("max-rows", maxRows, 1, 1_000_000),
                section.flag("allow-nonincreasing-oids", allowNonIncreasingOids),
                optional(section, "trap-listen", trapListen, text -> Address.parse(text, TRAP_PORT)),
                ownTrapCommunity == null ? trapCommunity : ownTrapCommunity);
    }

    private static <T> @Nullable T optional(
            YamlSection section, String key, @Nullable T inherited, Function<String, T> parser) {
        return section.has(key) ? section.value(key, parser) : inherited;
    }
}
