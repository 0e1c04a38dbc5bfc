package io.fabrictwin.collectors.names;

import io.fabrictwin.schemas.catalogue.Aliases;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Finds the device that another calls by a host name, a switch id or a chip's name, among the boxes of one collector or
 * file. Each device also reports its aliases, by which the twin resolves the names that are left. Thread-safe.
 */
public final class Directory {
    private final Map<String, Map<Box, String>> chipsByAlias = new HashMap<>();
    private final Map<String, Box> boxes = new HashMap<>();
    private final AtomicLong version = new AtomicLong();

    /** A target. Each of its chips is a device, unless it has only one: then the box is. It outlives its sessions. */
    public final class Box {
        private static final int MAX_NAMES = 4096;

        public final String name;
        private final Set<String> chips = new HashSet<>();
        /** The chip that each alias stands for. */
        private final Map<String, String> aliases = new TreeMap<>();

        private Box(String name) {
            this.name = name;
        }

        public void addChip(String chip) {
            synchronized (Directory.this) {
                if (!chip.isEmpty() && !chip.contains("|") && chips.size() < MAX_NAMES && chips.add(chip)) {
                    addAlias(chip, chip);
                    version.incrementAndGet();
                }
            }
        }

        public void addAlias(String alias, String chip) {
            synchronized (Directory.this) {
                if (aliases.size() < MAX_NAMES && aliases.putIfAbsent(fold(alias), chip) == null) {
                    chipsByAlias
                            .computeIfAbsent(fold(alias), unused -> new HashMap<>())
                            .put(this, chip);
                    version.incrementAndGet();
                }
            }
        }

        public boolean hasSeveralChips() {
            synchronized (Directory.this) {
                return chips.size() > 1;
            }
        }

        /** The device that a chip is, which is the box itself for a chip that it is not known to have. */
        public String device(String chip) {
            synchronized (Directory.this) {
                return chips.size() > 1 && chips.contains(chip) ? name + "/" + chip : name;
            }
        }

        /** What other boxes may call one of this box's devices, as the metric has it. */
        public String aliasesOf(String device) {
            synchronized (Directory.this) {
                return Aliases.join(
                        device,
                        aliases.entrySet().stream()
                                .filter(alias -> device(alias.getValue()).equals(device))
                                .map(Map.Entry::getKey)
                                .toList());
            }
        }

        /** The device that this box means by a name, or null. An alias that several other boxes have means none. */
        @Nullable
        public String find(String alias) {
            synchronized (Directory.this) {
                String device = find(alias, null);
                int slash = alias.lastIndexOf('/');
                return device != null || slash < 0
                        ? device
                        : find(alias.substring(0, slash), alias.substring(slash + 1));
            }
        }

        private @Nullable String find(String alias, @Nullable String chip) {
            Box named = boxes.get(alias);
            if (named != null) {
                return chip == null ? named.name : named.deviceIfIntroduced(chip);
            }
            Map<Box, String> holders = chipsByAlias.getOrDefault(fold(alias), Map.of());
            if (holders.size() != 1 && !holders.containsKey(this)) {
                return null;
            }
            Box box = holders.containsKey(this)
                    ? this
                    : holders.keySet().iterator().next();
            return box.device(chip != null ? chip : holders.getOrDefault(box, ""));
        }

        private @Nullable String deviceIfIntroduced(String chip) {
            return aliases.isEmpty() ? null : device(chip);
        }
    }

    public synchronized Box box(String name) {
        return boxes.computeIfAbsent(name, unused -> {
            version.incrementAndGet();
            return new Box(name);
        });
    }

    /** Gives a device that this collector does not read the name by which its neighbours call it. */
    public synchronized void declare(String alias, String device) {
        box(device).addAlias(alias, "");
    }

    /** Forgets a target that was removed, so that the box that replaces it can have its aliases. */
    public synchronized void forget(String name) {
        Box box = boxes.remove(name);
        if (box != null) {
            box.aliases
                    .keySet()
                    .forEach(alias -> chipsByAlias.computeIfPresent(alias, (unused, holders) -> {
                        holders.remove(box);
                        return holders.isEmpty() ? null : holders;
                    }));
            version.incrementAndGet();
        }
    }

    /** Grows whenever an answer may have changed. */
    public long version() {
        return version.get();
    }

    /** Telegraf writes {@code _} for {@code -}. */
    private static String fold(String alias) {
        return alias.toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
