package io.fabrictwin.collectors.mapping;

import io.fabrictwin.collectors.session.ProfileShelf;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.input.YamlSection;
import io.fabrictwin.schemas.wire.gnmi.CapabilityResponse;
import io.fabrictwin.schemas.wire.gnmi.Encoding;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code gnmi} part of a profile: what to ask a kind of box for, and what its answers mean. Immutable. */
public final class GnmiProfile {
    /** In the order in which they are tried on a box's capabilities. The last fits any. */
    public static final ProfileShelf<GnmiProfile> SHELF = new ProfileShelf<>(
            "gnmi",
            List.of("emulator", "sonic", "eos", "iosxr", "srlinux", "drivenets", "openconfig"),
            GnmiProfile::read);

    private static final Pattern NOTHING = Pattern.compile("(?!)");
    private static final Pattern ANYTHING = Pattern.compile(".*");

    private final String name;
    private final Asking asking;
    private final Interfaces interfaces;
    private final List<Rule> rules;

    /**
     * How a box is recognised and asked.
     *
     * @param namespace what the box's numbered namespaces start with, such as {@code asic}; empty where it has none
     */
    private record Asking(
            Pattern detect, Encoding encoding, String namespace, List<Request> requests, List<String> notes) {}

    private record Interfaces(Pattern ports, Pattern links, Template portChip) {}

    private GnmiProfile(String name, Asking asking, Interfaces interfaces, List<Rule> rules) {
        this.name = name;
        this.asking = asking;
        this.interfaces = interfaces;
        this.rules = rules;
    }

    /** The built-in profile for a box that has these models. */
    public static GnmiProfile pick(CapabilityResponse capabilities) {
        List<GnmiProfile> all = SHELF.all();
        return all.stream()
                .filter(profile -> capabilities.getSupportedModelsList().stream()
                        .flatMap(model -> Stream.of(model.getName(), model.getOrganization()))
                        .anyMatch(profile.asking.detect().asPredicate()))
                .findFirst()
                .orElse(all.get(all.size() - 1));
    }

    /** The rules of all built-in profiles, for recordings, which do not say what made them. */
    static GnmiProfile combined() {
        List<GnmiProfile> all = SHELF.all();
        GnmiProfile plain = all.get(all.size() - 1);
        return new GnmiProfile(
                "all",
                plain.asking,
                new Interfaces(
                        plain.interfaces.ports(),
                        plain.interfaces.links(),
                        SHELF.builtIn("eos").portChip()),
                all.stream()
                        .flatMap(profile -> profile.rules.stream())
                        .distinct()
                        .toList());
    }

    private static GnmiProfile read(String name, YamlSection section) {
        GnmiProfile base = section.value(
                "extends",
                new GnmiProfile(
                        "",
                        new Asking(NOTHING, Encoding.PROTO, "", List.of(), List.of()),
                        new Interfaces(ANYTHING, NOTHING, Template.EMPTY),
                        List.of()),
                SHELF::builtIn);
        Asking asking = new Asking(
                section.value("detect", NOTHING, RuleReader::regex),
                section.value("encoding", base.encoding(), GnmiProfile::encoding),
                section.text("namespaces", base.namespace()),
                section.has("subscribe")
                        ? section.sections("subscribe").stream()
                                .map(Request::read)
                                .toList()
                        : base.requests(),
                section.texts("notes"));
        Interfaces interfaces = new Interfaces(
                section.value("ports", base.interfaces.ports(), RuleReader::regex),
                section.value("links", base.interfaces.links(), RuleReader::regex),
                section.value("port-chip", base.interfaces.portChip(), GnmiProfile::portChip));
        boolean awaitsNames = section.flag("await-names", base.awaitsNames());
        List<Rule> rules = Stream.concat(
                        base.rules.stream(),
                        section.sections("rules").stream().map(rule -> RuleReader.read(rule, awaitsNames)))
                .toList();
        section.rejectUnknownKeys();
        if (rules.isEmpty()) {
            throw section.error("a profile needs 'rules', or 'extends' with the name of a built-in one");
        }
        return new GnmiProfile(name, asking, interfaces, rules);
    }

    /** Reads the name of an encoding that carries values. */
    public static Encoding encoding(String text) {
        return switch (text.toLowerCase(Locale.ROOT).replace('-', '_')) {
            case "proto" -> Encoding.PROTO;
            case "json" -> Encoding.JSON;
            case "json_ietf" -> Encoding.JSON_IETF;
            case "ascii" -> Encoding.ASCII;
            case "bytes" -> Encoding.BYTES;
            default ->
                throw new BadInputException(Text.quote(text) + " is not one of proto, json, json_ietf, ascii, bytes");
        };
    }

    private static Template portChip(String text) {
        return Template.parse(text, Set.of("name"), leaf -> {
            throw new BadInputException("only {name} and tables can be used here");
        });
    }

    public String name() {
        return name;
    }

    /** The one to use where the box has it. */
    public Encoding encoding() {
        return asking.encoding();
    }

    /** What the box's numbered namespaces start with, such as {@code asic}; empty where it has none. */
    public String namespace() {
        return asking.namespace();
    }

    public List<Request> requests() {
        return asking.requests();
    }

    /** What a user of this profile should know. */
    public List<String> notes() {
        return asking.notes();
    }

    /** Whether readings are named by other readings, so that a box's first sample is best mapped whole. */
    public boolean awaitsNames() {
        return rules.stream().anyMatch(Rule::awaitsNames);
    }

    List<Rule> rules() {
        return rules;
    }

    /** The chip of a port whose rule gives none. */
    Template portChip() {
        return interfaces.portChip();
    }

    /** Null for an interface that is no part of the fabric, such as a loopback. */
    @Nullable
    Kind kindOf(String interfaceName) {
        if (interfaces.links().matcher(interfaceName).matches()) {
            return Kind.LINK;
        }
        return interfaces.ports().matcher(interfaceName).matches() ? Kind.PORT : null;
    }

    @Override
    public String toString() {
        return name;
    }
}
