package io.fabrictwin.schemas.names;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The names of a fabric's devices, or of one device's ports, each with its aliases. It finds the one that another
 * spelling means. Not thread-safe.
 */
public final class NameTable {
    /** How well a spelling fits, best first. */
    private enum Fit {
        NAME,
        ALIAS,
        SHORT_OR_LONG_FORM
    }

    private record Entry(String name, Spelling spelling, boolean isAlias) {}

    private final boolean ofDevices;
    private final Map<String, List<String>> aliases = new HashMap<>();

    /** Made when first needed, since most tables are only ever asked for names as they stand. */
    private transient @Nullable Map<String, List<Entry>> byStem;

    private NameTable(boolean ofDevices) {
        this.ofDevices = ofDevices;
    }

    public static NameTable ofDevices() {
        return new NameTable(true);
    }

    public static NameTable ofPorts() {
        return new NameTable(false);
    }

    /** Returns whether the name is new. */
    public boolean add(String name) {
        return !has(name) && put(name, List.of());
    }

    /** Adds a name, or replaces its aliases. Returns whether that changed anything. */
    public boolean put(String name, List<String> itsAliases) {
        boolean changed = !itsAliases.equals(aliases.put(name, itsAliases));
        byStem = changed ? null : byStem;
        return changed;
    }

    public boolean remove(String name) {
        byStem = null;
        return aliases.remove(name) != null;
    }

    public boolean has(String name) {
        return aliases.containsKey(name);
    }

    public int size() {
        return aliases.size();
    }

    /** The name that a spelling means; null where none fits, or several fit equally well. */
    public @Nullable String find(String text) {
        List<String> names = candidates(text);
        return names.size() == 1 ? names.get(0) : null;
    }

    /** The names that fit a spelling best, in order. */
    public List<String> candidates(String text) {
        if (has(text)) {
            return List.of(text);
        }
        Spelling wanted = spelling(text);
        Map<Fit, Set<String>> fitting = new EnumMap<>(Fit.class);
        Set<String> inAnotherDomain = new HashSet<>();
        for (Entry entry : byStem().getOrDefault(wanted.stem(), List.of())) {
            Spelling known = entry.spelling();
            if (known.equals(wanted)) {
                note(fitting, entry.isAlias() ? Fit.ALIAS : Fit.NAME, entry);
            } else if (ofDevices ? known.mayBeSameHost(wanted) : known.mayBeSamePort(wanted)) {
                note(fitting, Fit.SHORT_OR_LONG_FORM, entry);
            } else if (ofDevices) {
                inAnotherDomain.add(entry.name());
            }
        }
        fitting.getOrDefault(Fit.SHORT_OR_LONG_FORM, new HashSet<>()).removeAll(inAnotherDomain);
        return fitting.values().stream().findFirst().map(List::copyOf).orElse(List.of());
    }

    private static void note(Map<Fit, Set<String>> fitting, Fit fit, Entry entry) {
        fitting.computeIfAbsent(fit, unused -> new TreeSet<>()).add(entry.name());
    }

    private Map<String, List<Entry>> byStem() {
        if (byStem == null) {
            List<Entry> entries = new ArrayList<>();
            aliases.forEach((name, others) -> {
                entries.add(new Entry(name, spelling(name), false));
                others.forEach(alias -> entries.add(new Entry(name, spelling(alias), true)));
            });
            byStem = entries.stream()
                    .collect(Collectors.groupingBy(entry -> entry.spelling().stem()));
        }
        return byStem;
    }

    private Spelling spelling(String text) {
        return ofDevices ? Spelling.ofDevice(text) : Spelling.ofPort(text);
    }
}
