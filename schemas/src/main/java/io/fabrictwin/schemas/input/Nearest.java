package io.fabrictwin.schemas.input;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the names that a misspelt one may have meant. */
public final class Nearest {
    private static final int COMPARED_CHARS = 128;

    private Nearest() {}

    /** Up to {@code limit} candidates, nearest first. */
    public static List<String> to(String typed, Collection<String> candidates, int limit) {
        return candidates.stream()
                .distinct()
                .map(candidate -> Map.entry(candidate, distance(typed, candidate)))
                .sorted(Map.Entry.<String, Integer>comparingByValue()
                        .thenComparing(Map.Entry::getKey, Comparator.naturalOrder()))
                .limit(limit)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Such as {@code "; did you mean 'a' or 'b'?"}, or nothing where there is no candidate. */
    public static String hint(String typed, Collection<String> candidates, int limit) {
        List<String> nearest = to(typed, candidates, limit);
        return nearest.isEmpty()
                ? ""
                : nearest.stream().map(Text::quote).collect(Collectors.joining(" or ", "; did you mean ", "?"));
    }

    /** Levenshtein distance, whatever the letter case. */
    public static int distance(String left, String right) {
        return LevenshteinDistance.getDefaultInstance().apply(fold(left), fold(right));
    }

    private static String fold(String text) {
        return text.substring(0, Math.min(text.length(), COMPARED_CHARS)).toLowerCase(Locale.ROOT);
    }
}
