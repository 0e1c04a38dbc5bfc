package io.fabrictwin.collectors.mapping;

import io.fabrictwin.schemas.input.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Text with holes: {@code {variable}}, {@code {leaf/path}} or {@code {table(hole)}}. */
record Template(List<Template.Part> parts) {
    static final Template EMPTY = new Template(List.of());

    private static final Pattern HOLE = Pattern.compile("\\{([^{}]+)}");
    private static final Pattern LOOKUP = Pattern.compile("([\\w-]+)\\((.+)\\)");
    private static final int MAX_CHARS = 500;

    /** A piece of a template, whose text is null while it is not known. */
    interface Part {
        @Nullable
        String text(Entry entry);
    }

    private record Variable(String name) implements Part {
        @Override
        public @Nullable String text(Entry entry) {
            return entry.variables.get(name);
        }
    }

    private record Leaf(int index) implements Part {
        @Override
        public @Nullable String text(Entry entry) {
            Node[] nodes = entry.leaves[index];
            return nodes.length == 0 || nodes[0].sequence == 0 ? null : nodes[0].asText();
        }
    }

    private record Lookup(String table, Part key) implements Part {
        @Override
        public @Nullable String text(Entry entry) {
            String text = key.text(entry);
            return text == null ? null : entry.namespace.lookUp(table, text);
        }
    }

    /** A hole that names no variable names a leaf, which {@code leaves} gives an index. */
    static Template parse(String text, Set<String> variables, ToIntFunction<String> leaves) {
        if (text.length() > MAX_CHARS) {
            throw new BadInputException("is longer than the limit of " + MAX_CHARS + " characters");
        }
        List<Part> parts = new ArrayList<>();
        Matcher hole = HOLE.matcher(text);
        int at = 0;
        for (; hole.find(); at = hole.end()) {
            addLiteral(text.substring(at, hole.start()), parts);
            parts.add(hole(hole.group(1), variables, leaves));
        }
        addLiteral(text.substring(at), parts);
        return new Template(List.copyOf(parts));
    }

    private static void addLiteral(String text, List<Part> parts) {
        if (text.contains("{") || text.contains("}")) {
            throw new BadInputException("its braces do not pair up");
        }
        if (!text.isEmpty()) {
            parts.add(entry -> text);
        }
    }

    private static Part hole(String text, Set<String> variables, ToIntFunction<String> leaves) {
        Matcher lookup = LOOKUP.matcher(text);
        if (lookup.matches()) {
            return new Lookup(lookup.group(1), hole(lookup.group(2), variables, leaves));
        }
        return variables.contains(text) ? new Variable(text) : new Leaf(leaves.applyAsInt(text));
    }

    /** Null where a hole cannot be filled yet. */
    @Nullable
    String render(Entry entry) {
        if (parts.size() == 1) {
            return parts.get(0).text(entry);
        }
        StringBuilder text = new StringBuilder();
        for (Part part : parts) {
            String piece = part.text(entry);
            if (piece == null) {
                return null;
            }
            text.append(piece);
        }
        return text.toString();
    }

    int[] leaves() {
        return parts.stream()
                .filter(Leaf.class::isInstance)
                .mapToInt(part -> ((Leaf) part).index())
                .toArray();
    }

    boolean hasLookups() {
        return parts.stream().anyMatch(Lookup.class::isInstance);
    }
}
