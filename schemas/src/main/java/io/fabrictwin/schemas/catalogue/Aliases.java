package io.fabrictwin.schemas.catalogue;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;

/** The value of {@link Metric#ALIASES}: names with a bar between them. */
public final class Aliases {
    private static final int MAX_NAMES = 32;
    private static final int MAX_CHARS = 1024;

    private Aliases() {}

    /** The names that differ from its own, as many as fit. Empty where there is none. */
    public static String join(String own, Collection<String> names) {
        StringJoiner joined = new StringJoiner("|");
        names.stream()
                .filter(name -> !name.isEmpty() && !name.equals(own) && !name.contains("|"))
                .distinct()
                .limit(MAX_NAMES)
                .filter(name -> joined.length() + name.length() < MAX_CHARS)
                .forEach(joined::add);
        return joined.toString();
    }

    public static List<String> split(String text) {
        return Arrays.stream(text.split("\\|", MAX_NAMES + 1))
                .limit(MAX_NAMES)
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
    }
}
