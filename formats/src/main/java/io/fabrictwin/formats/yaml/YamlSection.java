package io.fabrictwin.formats.yaml;

import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Decimals;
import io.fabrictwin.schemas.input.Nearest;
import io.fabrictwin.schemas.input.Quantities;
import io.fabrictwin.schemas.input.Secret;
import io.fabrictwin.schemas.input.Text;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A YAML mapping, read strictly. Every error is a {@link BadInputException} that names the file, line and key. A section
 * remembers the keys that it was asked for, and {@link #rejectUnknownKeys()} refuses the others. Not thread-safe.
 */
public final class YamlSection {
    private static final int MAX_SECRET_MIB = 1;

    private final YamlFile file;
    private final String prefix;
    private final int line;
    private final int depth;
    private final Map<String, NodeTuple> entries = new LinkedHashMap<>();
    private final Set<String> asked = new LinkedHashSet<>();
    private final Map<String, YamlSection> children = new LinkedHashMap<>();

    YamlSection(YamlFile file, String prefix, @Nullable Node node, int line, int depth) {
        this.file = file;
        this.prefix = prefix;
        this.line = line;
        this.depth = depth;
        if (node != null && !node.getTag().equals(Tag.NULL)) {
            collect(node, depth);
        }
    }

    private void collect(Node node, int mergeDepth) {
        file.countSection(line, mergeDepth);
        if (!(node instanceof MappingNode mapping)) {
            throw error("expected lines of the form 'key: value'");
        }
        Map<String, NodeTuple> own = new HashMap<>();
        for (NodeTuple entry : mapping.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                throw BadInputException.at(file.name(), lineOf(entry.getKeyNode()), "a key must be plain text");
            }
            NodeTuple earlier = own.put(key.getValue(), entry);
            if (earlier != null) {
                String problem = Text.quote(prefix + key.getValue()) + " is already given on line ";
                throw BadInputException.at(file.name(), lineOf(key), problem + lineOf(earlier.getKeyNode()));
            }
            if (!key.getTag().equals(Tag.MERGE)) {
                entries.putIfAbsent(key.getValue(), entry);
            }
        }
        NodeTuple merge = own.get("<<");
        if (merge != null) {
            items(merge.getValueNode()).forEach(merged -> collect(merged, mergeDepth + 1));
        }
    }

    /** Whether the key is there, with a value. */
    public boolean has(String key) {
        return node(key) != null;
    }

    /** Whether the key holds a mapping, for keys that have a short form too. */
    public boolean isSection(String key) {
        return node(key) instanceof MappingNode;
    }

    /** The keys in the file's order, for a mapping whose keys are the user's own names. */
    public List<String> keys() {
        asked.addAll(entries.keySet());
        return List.copyOf(entries.keySet());
    }

    /** The mapping under a key, which is empty where the key is absent. */
    public YamlSection section(String key) {
        return child(key, node(key), lineOf(key));
    }

    /** The mappings listed under a key. */
    public List<YamlSection> sections(String key) {
        List<YamlSection> sections = new ArrayList<>();
        for (Node item : items(node(key))) {
            sections.add(child(key + "[" + sections.size() + "]", item, lineOf(item)));
        }
        return sections;
    }

    /** A value that must be there. */
    public String text(String key) {
        String value = optionalText(key);
        if (value == null) {
            for (String other : entries.keySet()) {
                if (!asked.contains(other) && Nearest.distance(other, key) <= Math.min(2, key.length() / 3)) {
                    throw unknown(other, List.of(key));
                }
            }
            throw error("the key " + Text.quote(key) + " is missing");
        }
        return value;
    }

    public String text(String key, String fallback) {
        return value(key, fallback, text -> text);
    }

    public @Nullable String optionalText(String key) {
        Node node = node(key);
        return node == null ? null : scalar(key, node);
    }

    /** A list of values; a single value is a list of one. */
    public List<String> texts(String key) {
        return items(node(key)).stream().map(item -> scalar(key, item)).toList();
    }

    /** Reads with a parser whose {@link BadInputException} gains the file, line and key. */
    public <T> T value(String key, T fallback, Function<String, T> parser) {
        return has(key) ? value(key, parser) : fallback;
    }

    /** As above, for a value that must be there. */
    public <T> T value(String key, Function<String, T> parser) {
        String text = text(key);
        try {
            return parser.apply(text);
        } catch (BadInputException e) {
            throw error(key, String.valueOf(e.getMessage()));
        }
    }

    public long integer(String key, long fallback, long min, long max) {
        return value(key, fallback, text -> {
            BigDecimal number = decimal(text, BigDecimal.valueOf(min), BigDecimal.valueOf(max));
            if (number.stripTrailingZeros().scale() > 0) {
                throw new BadInputException(Text.quote(text) + " is not a whole number");
            }
            return number.longValue();
        });
    }

    public double number(String key, double fallback, double min, double max) {
        return value(
                key,
                fallback,
                text -> decimal(text, BigDecimal.valueOf(min), BigDecimal.valueOf(max))
                        .doubleValue());
    }

    public boolean flag(String key, boolean fallback) {
        return value(key, fallback, text -> switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw new BadInputException(Text.quote(text) + " is neither true nor false");
        });
    }

    public Duration duration(String key, Duration fallback) {
        return value(key, fallback, Quantities::duration);
    }

    public long bytes(String key, long fallback) {
        return value(key, fallback, Quantities::bytes);
    }

    /** One of an enum's constants, in any letter case, and with {@code -} for {@code _}. */
    public <E extends Enum<E>> E choice(String key, E fallback) {
        return value(key, fallback, text -> constant(fallback.getDeclaringClass(), text));
    }

    /** Parses as {@link #choice} does, for flags and required keys. */
    public static <E extends Enum<E>> E constant(Class<E> type, String text) {
        List<String> labels = Arrays.stream(type.getEnumConstants())
                .map(constant -> spelling(constant.name()))
                .toList();
        int index = labels.indexOf(spelling(text));
        if (index < 0) {
            throw new BadInputException(Text.quote(text) + " is not one of " + String.join(", ", labels));
        }
        return type.getEnumConstants()[index];
    }

    /** A path, taken from the folder of the YAML file. */
    public @Nullable Path path(String key) {
        String text = optionalText(key);
        try {
            return text == null ? null : file.resolve(text);
        } catch (InvalidPathException e) {
            throw error(key, "is not a valid path");
        }
    }

    /** The value of {@code key}, or the content of the file that {@code key-file} names. */
    public @Nullable Secret secret(String key) {
        String inline = optionalText(key);
        Path path = path(key + "-file");
        if (path == null) {
            return inline == null ? null : new Secret(inline);
        }
        if (inline != null) {
            throw error(key, "give either " + key + " or " + key + "-file, not both");
        }
        try {
            return new Secret(InputFile.readText(path, MAX_SECRET_MIB).replaceFirst("\\R\\z", ""));
        } catch (BadInputException e) {
            throw error(key + "-file", "cannot read " + e.getMessage());
        }
    }

    /** Refuses the first key, here or below, that nobody asked for. Call it on the root once all is read. */
    public void rejectUnknownKeys() {
        for (String key : entries.keySet()) {
            if (!asked.contains(key)) {
                throw unknown(key, List.copyOf(asked));
            }
        }
        children.values().forEach(YamlSection::rejectUnknownKeys);
    }

    /** An error to throw about one key. */
    public BadInputException error(String key, String problem) {
        return BadInputException.at(file.name(), lineOf(key), Text.printable(prefix + key) + ": " + problem);
    }

    /** An error to throw about the whole section. */
    public BadInputException error(String problem) {
        return BadInputException.at(file.name(), line, Text.printable(prefix.replaceFirst("\\.$", ": ")) + problem);
    }

    private BadInputException unknown(String key, List<String> known) {
        return BadInputException.at(
                file.name(), lineOf(key), "unknown key " + Text.quote(prefix + key) + Nearest.hint(key, known, 1));
    }

    private YamlSection child(String name, @Nullable Node node, int childLine) {
        return children.computeIfAbsent(
                name, unused -> new YamlSection(file, prefix + name + ".", node, childLine, depth + 1));
    }

    private @Nullable Node node(String key) {
        asked.add(key);
        NodeTuple entry = entries.get(key);
        return entry == null || entry.getValueNode().getTag().equals(Tag.NULL) ? null : entry.getValueNode();
    }

    private String scalar(String key, Node node) {
        if (!(node instanceof ScalarNode scalar)) {
            throw error(key, "expected a single value");
        }
        try {
            return file.expand(scalar.getValue());
        } catch (BadInputException e) {
            throw error(key, String.valueOf(e.getMessage()));
        }
    }

    private int lineOf(String key) {
        NodeTuple entry = entries.get(key);
        return entry == null ? line : lineOf(entry.getKeyNode());
    }

    private static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    private static List<Node> items(@Nullable Node node) {
        if (node == null) {
            return List.of();
        }
        return node instanceof SequenceNode sequence ? sequence.getValue() : List.of(node);
    }

    private static BigDecimal decimal(String text, BigDecimal min, BigDecimal max) {
        BigDecimal number = Decimals.parse(text);
        if (number.compareTo(min) < 0 || number.compareTo(max) > 0) {
            throw new BadInputException(Text.quote(text) + " is not between " + min + " and " + max);
        }
        return number;
    }

    private static String spelling(String name) {
        return name.strip().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
