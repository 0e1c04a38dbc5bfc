package io.fabrictwin.schemas.input;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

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
    static int distance(String left, String right) {
        String a = fold(left);
        String b = fold(right);
        int[] costs = new int[b.length() + 1];
        for (int j = 0; j < costs.length; j++) {
            costs[j] = j;
        }
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = costs[0];
            costs[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = costs[j];
                costs[j] = Math.min(replaced, 1 + Math.min(costs[j], costs[j - 1]));
            }
        }
        return costs[b.length()];
    }

    private static String fold(String text) {
        return text.substring(0, Math.min(text.length(), COMPARED_CHARS)).toLowerCase(Locale.ROOT);
    }
}
