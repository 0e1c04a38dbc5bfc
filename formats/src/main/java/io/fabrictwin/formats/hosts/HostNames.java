package io.fabrictwin.formats.hosts;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a host among names that another source gave. Slurm says {@code gpu-7} where LLDP and Prometheus may say
 * {@code gpu-7.example.org}.
 */
public final class HostNames {
    private final Map<String, String> whole = new HashMap<>();
    private final Map<String, Set<String>> byFirstLabel = new HashMap<>();

    public HostNames(Collection<String> known) {
        for (String name : known) {
            whole.putIfAbsent(lower(name), name);
            byFirstLabel
                    .computeIfAbsent(firstLabel(lower(name)), unused -> new HashSet<>())
                    .add(name);
        }
    }

    /** The known name of the same host, in any letter case, with or without its domain. Null where two would fit. */
    public @Nullable String find(String name) {
        String wanted = lower(name);
        String same = whole.getOrDefault(wanted, whole.get(firstLabel(wanted)));
        Set<String> longer = byFirstLabel.getOrDefault(wanted, Set.of());
        return same == null && longer.size() == 1 ? longer.iterator().next() : same;
    }

    /** The same, and the host's other spellings, unless its first label is known in two domains. */
    public List<String> findAll(String name) {
        String found = find(name);
        Set<String> alike = found == null ? Set.of() : byFirstLabel.getOrDefault(firstLabel(lower(found)), Set.of());
        long domains = Stream.concat(Stream.of(name), alike.stream())
                .map(HostNames::lower)
                .filter(each -> !each.equals(firstLabel(each)))
                .distinct()
                .count();
        return domains > 1
                ? Stream.ofNullable(found).toList()
                : alike.stream().sorted().toList();
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** An IP address has no domain. */
    private static String firstLabel(String name) {
        int dot = name.indexOf('.');
        return dot < 0 || Character.isDigit(name.charAt(name.length() - 1)) ? name : name.substring(0, dot);
    }
}
