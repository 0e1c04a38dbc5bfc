package io.fabrictwin.collectors.gnmi.profile;

import io.fabrictwin.schemas.input.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Text with holes: {@code {variable}}, {@code {leaf/path}} or {@code {table(hole)}}. */
public record Template(List<Template.Part> parts) {
    static final Template EMPTY = new Template(List.of());

    private static final Pattern HOLE = Pattern.compile("\\{([^{}]+)}");
    private static final Pattern LOOKUP = Pattern.compile("([\\w-]+)\\((.+)\\)");
    private static final int MAX_CHARS = 500;

    /** Where a template's holes are filled from. Each answer is null while it is not known. */
    public interface Scope {
        @Nullable
        String variable(String name);

        @Nullable
        String leaf(int index);

        @Nullable
        String lookUp(String table, String key);
    }

    /** A piece of a template, whose text is null while it is not known. */
    public interface Part {
        @Nullable
        String text(Scope scope);
    }

    private record Variable(String name) implements Part {
        @Override
        public @Nullable String text(Scope scope) {
            return scope.variable(name);
        }
    }

    private record Leaf(int index) implements Part {
        @Override
        public @Nullable String text(Scope scope) {
            return scope.leaf(index);
        }
    }

    private record Lookup(String table, Part key) implements Part {
        @Override
        public @Nullable String text(Scope scope) {
            String text = key.text(scope);
            return text == null ? null : scope.lookUp(table, text);
        }
    }

    private record FirstOf(List<Template> choices) implements Part {
        @Override
        public @Nullable String text(Scope scope) {
            return choices.stream()
                    .map(choice -> choice.render(scope))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
        }
    }

    /** The first of them whose holes can be filled. */
    static Template firstOf(List<Template> choices) {
        return choices.size() == 1 ? choices.get(0) : new Template(List.of(new FirstOf(choices)));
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
            parts.add(scope -> text);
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
    public String render(Scope scope) {
        if (parts.size() == 1) {
            return parts.get(0).text(scope);
        }
        StringBuilder text = new StringBuilder();
        for (Part part : parts) {
            String piece = part.text(scope);
            if (piece == null) {
                return null;
            }
            text.append(piece);
        }
        return text.toString();
    }

    public int[] leaves() {
        return allParts()
                .filter(Leaf.class::isInstance)
                .mapToInt(part -> ((Leaf) part).index())
                .toArray();
    }

    public boolean hasLookups() {
        return allParts().anyMatch(Lookup.class::isInstance);
    }

    public boolean isEmpty() {
        return parts.isEmpty();
    }

    private Stream<Part> allParts() {
        return parts.stream()
                .flatMap(part -> part instanceof FirstOf first
                        ? first.choices().stream().flatMap(Template::allParts)
                        : Stream.of(part));
    }
}
