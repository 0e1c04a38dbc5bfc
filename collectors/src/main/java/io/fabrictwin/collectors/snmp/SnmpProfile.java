package io.fabrictwin.collectors.snmp;

import io.fabrictwin.collectors.session.ProfileRegistry;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import org.snmp4j.smi.OID;

/**
 * The {@code snmp} part of a profile.
 *
 * @param types the ifTypes to read; none means all
 * @param interfaces a regular expression for the names to read
 * @param lastIfIndex the highest ifIndex to read
 * @param nativePrefix with the ifIndex less one after it, the box's own name for a port; or empty
 * @param links a regular expression for the names of interfaces that are fabric links; null to let LLDP tell
 * @param columns in order of preference
 */
record SnmpProfile(
        String name,
        @Nullable OID matchObjectId,
        @Nullable String matchDescription,
        Set<Long> types,
        String interfaces,
        long lastIfIndex,
        String nativePrefix,
        @Nullable String links,
        List<ColumnRule> columns) {

    private static final String PLAIN = "if-mib";
    private static final int MAX_COLUMNS = 200;

    static final ProfileRegistry<SnmpProfile> REGISTRY =
            new ProfileRegistry<>("snmp", List.of("arista-eos", PLAIN, "sonic"), SnmpProfile::read);

    /** The built-in profile for a box. Its description counts first, since SONiC runs on many vendors' hardware. */
    static SnmpProfile pick(OID objectId, String description) {
        List<SnmpProfile> all = REGISTRY.all();
        return all.stream()
                .filter(profile -> profile.matchDescription != null && description.contains(profile.matchDescription))
                .findFirst()
                .or(() -> all.stream()
                        .filter(profile -> profile.matchObjectId != null && objectId.startsWith(profile.matchObjectId))
                        .findFirst())
                .orElseGet(() -> REGISTRY.builtIn(PLAIN));
    }

    /** Empty where the box's own name for a port is its ifName. */
    String nativeName(int ifIndex) {
        return nativePrefix.isEmpty() ? "" : nativePrefix + (ifIndex - 1);
    }

    private static SnmpProfile read(String name, YamlSection section) {
        SnmpProfile base = section.has("extends")
                ? section.value("extends", REGISTRY::builtIn)
                : new SnmpProfile("", null, null, Set.of(), ".*", Integer.MAX_VALUE, "", null, List.of());
        List<ColumnRule> columns = new ArrayList<>();
        section.sections("columns").forEach(column -> columns.add(ColumnRule.read(column)));
        // A profile's own column for a metric is preferred, but the basics are read first.
        List<ColumnRule> inherited = base.columns;
        boolean overrides =
                columns.stream().anyMatch(own -> inherited.stream().anyMatch(other -> other.metric() == own.metric()));
        columns.addAll(overrides ? columns.size() : 0, inherited);
        if (columns.isEmpty() || columns.size() > MAX_COLUMNS) {
            throw section.error("columns", "a profile has 1 to " + MAX_COLUMNS + " columns");
        }
        return new SnmpProfile(
                name,
                section.has("match-object-id") ? section.value("match-object-id", ColumnRule::oid) : null,
                section.optionalText("match-description"),
                section.has("types") ? ColumnRule.numbers(section, "types") : base.types,
                section.value("interfaces", base.interfaces, SnmpProfile::regex),
                section.integer("last-if-index", base.lastIfIndex, 1, Integer.MAX_VALUE),
                section.text("native-name-prefix", base.nativePrefix),
                section.has("links") ? section.value("links", SnmpProfile::regex) : base.links,
                List.copyOf(columns));
    }

    static String regex(String text) {
        try {
            return Pattern.compile(text).pattern();
        } catch (PatternSyntaxException e) {
            throw new BadInputException(Text.quote(text) + " is not a regular expression: " + e.getDescription(), e);
        }
    }
}
