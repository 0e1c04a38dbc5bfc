package io.fabrictwin.collectors.gnmi.profile;

import io.fabrictwin.collectors.session.Advice;
import io.fabrictwin.collectors.session.ProfileRegistry;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.gnmi.wire.CapabilityResponse;
import io.fabrictwin.gnmi.wire.Encoding;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code gnmi} part of a profile: what to ask a kind of box for, and what its answers mean. Immutable. */
public final class GnmiProfile {
    /** In the order in which they are tried on a box's capabilities. The last fits any. */
    public static final ProfileRegistry<GnmiProfile> REGISTRY = new ProfileRegistry<>(
            "gnmi",
            List.of("emulator", "sonic", "eos", "iosxr", "srlinux", "drivenets", "openconfig"),
            GnmiProfile::read);

    private static final Pattern ANYTHING = Pattern.compile(".*");

    private final String name;
    private final Access access;
    private final Interfaces interfaces;
    private final NameWait nameWait;
    private final List<Rule> rules;

    /**
     * How a box is recognised and asked.
     *
     * @param namespace what the box's numbered namespaces start with, such as {@code asic}; empty where it has none
     */
    private record Access(
            Pattern detect,
            Login login,
            Encoding encoding,
            boolean hasOriginInPath,
            String namespace,
            List<PathRequest> requests,
            List<String> notes,
            List<Advice> advice) {}

    /** How long readings wait for the names that others give them. */
    private enum NameWait {
        NONE,
        /** Until the box has sent its whole state. */
        OWN_BOX,
        /** The same, and names of other boxes' devices until those have had time to introduce themselves. */
        OTHER_BOXES
    }

    private record Interfaces(Pattern ports, Pattern links, Template portChip) {}

    private GnmiProfile(String name, Access access, Interfaces interfaces, NameWait nameWait, List<Rule> rules) {
        this.nameWait = nameWait;
        this.name = name;
        this.access = access;
        this.interfaces = interfaces;
        this.rules = rules;
    }

    /** The first built-in profile that knows these models, or null. */
    public static @Nullable GnmiProfile forModels(CapabilityResponse capabilities) {
        return REGISTRY.all().stream()
                .filter(profile -> capabilities.getSupportedModelsList().stream()
                        .flatMap(model -> Stream.of(model.getName(), model.getOrganization()))
                        .anyMatch(profile.access.detect().asPredicate()))
                .findFirst()
                .orElse(null);
    }

    /** The profile for a box of no known kind. */
    public static GnmiProfile plain() {
        return REGISTRY.builtIn("openconfig");
    }

    /**
     * What a box that refused a login may want. It has not said what it is, so without a given profile that is guessed from its
     * words, or else from its port.
     */
    public static List<String> loginAdvice(@Nullable GnmiProfile given, String refusal, int port) {
        List<Login> known = (given == null ? REGISTRY.all() : List.of(given))
                .stream()
                        .map(profile -> profile.access.login())
                        .filter(login -> !login.wants().isEmpty())
                        .distinct()
                        .toList();
        List<Login> byWords = known.stream()
                .filter(login ->
                        given != null || login.refusal().matcher(refusal).matches())
                .toList();
        List<Login> byPort = known.stream()
                .filter(login -> login.ports().contains(Integer.toString(port)))
                .toList();
        return (byWords.isEmpty() ? byPort : byWords).stream().map(Login::wants).toList();
    }

    /** The rules of all built-in profiles, for recordings, which do not say what made them. */
    public static GnmiProfile combined() {
        List<GnmiProfile> all = REGISTRY.all();
        GnmiProfile plain = plain();
        // An inherited rule stands once, as the plain profile has it, which comes last.
        Map<PathStep, Rule> rules = new LinkedHashMap<>();
        all.forEach(profile -> profile.rules.forEach(rule -> rules.put(rule.start(), rule)));
        Template portChip = Template.firstOf(all.stream()
                .map(GnmiProfile::portChip)
                .filter(chip -> !chip.isEmpty())
                .toList());
        return new GnmiProfile(
                "all",
                plain.access,
                new Interfaces(plain.interfaces.ports(), plain.interfaces.links(), portChip),
                NameWait.NONE,
                List.copyOf(rules.values()));
    }

    private static GnmiProfile read(String name, YamlSection section) {
        GnmiProfile base = section.value(
                "extends",
                new GnmiProfile(
                        "",
                        new Access(
                                RuleReader.NOTHING,
                                Login.UNKNOWN,
                                Encoding.PROTO,
                                false,
                                "",
                                List.of(),
                                List.of(),
                                List.of()),
                        new Interfaces(ANYTHING, RuleReader.NOTHING, Template.EMPTY),
                        NameWait.NONE,
                        List.of()),
                REGISTRY::builtIn);
        Access access = new Access(
                section.value("detect", RuleReader.NOTHING, RuleReader::regex),
                section.has("login") ? Login.read(section.section("login")) : base.access.login(),
                section.value("encoding", base.encoding(), GnmiProfile::encoding),
                section.flag("origin-in-path", base.hasOriginInPath()),
                section.text("namespaces", base.namespace()),
                section.has("subscribe")
                        ? section.sections("subscribe").stream()
                                .map(PathRequest::read)
                                .toList()
                        : base.requests(),
                section.texts("notes"),
                section.has("sharpen")
                        ? section.sections("sharpen").stream().map(Advice::read).toList()
                        : base.advice());
        Interfaces interfaces = new Interfaces(
                section.value("ports", base.interfaces.ports(), RuleReader::regex),
                section.value("links", base.interfaces.links(), RuleReader::regex),
                section.value("port-chip", base.interfaces.portChip(), GnmiProfile::portChip));
        NameWait nameWait = nameWait(section, base.nameWait);
        long refreshNs = section.duration("inherited-refresh", Duration.ZERO).toNanos();
        List<Rule> rules = Stream.concat(
                        base.rules.stream()
                                .map(rule -> refreshNs > 0 && rule.hasOnlyCounters()
                                        ? rule.refreshedEvery(refreshNs)
                                        : rule),
                        section.sections("rules").stream()
                                .map(rule -> RuleReader.read(rule, nameWait == NameWait.OTHER_BOXES)))
                .toList();
        section.rejectUnknownKeys();
        if (rules.isEmpty()) {
            throw section.error("a profile needs 'rules', or 'extends' with the name of a built-in one");
        }
        return new GnmiProfile(name, access, interfaces, nameWait, rules);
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

    private static NameWait nameWait(YamlSection section, NameWait inherited) {
        String key = "await-names";
        if (!section.has(key)) {
            return inherited;
        }
        if (section.text(key).equals("sync")) {
            return NameWait.OWN_BOX;
        }
        return section.flag(key, false) ? NameWait.OTHER_BOXES : NameWait.NONE;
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
        return access.encoding();
    }

    /** What the box's numbered namespaces start with, such as {@code asic}; empty where it has none. */
    public String namespace() {
        return access.namespace();
    }

    /** Whether a path's origin must stay in the path, even where all of a stream's paths share it. */
    public boolean hasOriginInPath() {
        return access.hasOriginInPath();
    }

    /** The paths that are read with a Get. */
    public List<PathRequest> gets() {
        return requests().stream()
                .filter(request -> request.mode() == PathRequest.Mode.GET)
                .toList();
    }

    public List<PathRequest> requests() {
        return access.requests();
    }

    /** What a user of this profile should know. */
    public List<String> notes() {
        return access.notes();
    }

    /** The settings that would sharpen latency. */
    public List<Advice> advice() {
        return access.advice();
    }

    /** Whether readings are named by other readings, so that a box's first sample is best mapped whole. */
    public boolean awaitsNames() {
        return nameWait != NameWait.NONE;
    }

    public List<Rule> rules() {
        return rules;
    }

    /** The chip of a port whose rule gives none. */
    public Template portChip() {
        return interfaces.portChip();
    }

    /** Null for an interface that is no part of the fabric, such as a loopback. */
    @Nullable
    public Kind kindOf(String interfaceName) {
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
