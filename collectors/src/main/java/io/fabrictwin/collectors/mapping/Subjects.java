package io.fabrictwin.collectors.mapping;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.VoqName;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Works out which device's port, link or VOQ each entry is about, and what its peer is called. */
final class Subjects {
    /** How long other devices get to introduce themselves, before they are called as this one calls them. */
    static final long GRACE_NS = Duration.ofSeconds(30).toNanos();

    private final GnmiProfile profile;
    private final Directory directory;
    private final Directory.Box box;
    private final Consumer<Subject> gone;
    private final Map<Key, Subject> subjects = new HashMap<>();
    private long localVersion;
    private boolean isGraceOver;

    record Key(String device, Kind kind, String name) {}

    /** A device, or one of its ports, links or VOQs. */
    static final class Subject {
        final String device;
        final Kind kind;
        final String name;

        /** The number of the last frame that it has rows in. */
        long frame = -1;

        private int entries;

        private Subject(Key key) {
            device = key.device();
            kind = key.kind();
            name = key.name();
        }
    }

    /** The last is told of each subject that has lost its last entry. */
    Subjects(GnmiProfile profile, Directory directory, Directory.Box box, Consumer<Subject> gone) {
        this.profile = profile;
        this.directory = directory;
        this.box = box;
        this.gone = gone;
    }

    void endGrace() {
        localVersion += isGraceOver ? 0 : 1;
        isGraceOver = true;
    }

    /** Takes in the aliases and the table row that an entry holds. */
    void learn(Entry entry) {
        for (Template template : entry.rule.aliases()) {
            String alias = template.render(entry);
            if (alias != null && !alias.isEmpty()) {
                box.addAlias(alias, chipOf(entry));
            }
        }
        Rule.Definition definition = entry.rule.definition();
        if (definition != null) {
            String key = definition.key().render(entry);
            String value = definition.value().render(entry);
            if (key != null && value != null && entry.namespace.define(definition.table(), key, value)) {
                localVersion++;
            }
        }
    }

    @Nullable
    Subject of(Entry entry) {
        if (entry.isNamedByLeaves) {
            Key key = keyOf(entry);
            return key == null ? null : new Subject(key);
        }
        long version = version();
        if (entry.namedAt != version) {
            entry.namedAt = version;
            Key key = keyOf(entry);
            Subject subject = key == null ? null : subjects.computeIfAbsent(key, Subject::new);
            if (subject != null && subject != entry.subject) {
                subject.entries++;
                release(entry);
                entry.subject = subject;
            } else if (subject == null) {
                release(entry);
            }
        }
        return entry.subject;
    }

    void release(Entry entry) {
        Subject subject = entry.subject;
        entry.subject = null;
        if (subject != null && --subject.entries == 0) {
            subjects.remove(new Key(subject.device, subject.kind, subject.name));
            gone.accept(subject);
        }
    }

    /** A peer, given as {@code device|link}, with its device named as its own frames name it. */
    @Nullable
    String peer(Entry entry, String given) {
        long version = version();
        if (entry.peerNamedAt != version || !entry.peerAsGiven.equals(given)) {
            entry.peerNamedAt = version;
            entry.peerAsGiven = given;
            entry.peer = Endpoint.parse(given) == null ? null : withDeviceNamed(entry, given);
        }
        return entry.peer;
    }

    private long version() {
        return localVersion + directory.version();
    }

    private @Nullable Key keyOf(Entry entry) {
        String name = entry.rule.nameOf(entry);
        if (name == null) {
            return null;
        }
        Kind kind = entry.rule.kind() == null ? profile.kindOf(name) : entry.rule.kind();
        if (kind == Kind.VOQ) {
            name = VoqName.parse(name) == null ? null : withDeviceNamed(entry, name);
        }
        String chip = kind == Kind.PORT && entry.rule.chip().parts().isEmpty()
                ? profile.portChip().render(entry)
                : null;
        return kind == null || name == null || (name.isEmpty() && kind != Kind.DEVICE)
                ? null
                : new Key(box.device(chip == null || chip.isEmpty() ? chipOf(entry) : chip), kind, name);
    }

    private @Nullable String withDeviceNamed(Entry entry, String text) {
        int bar = text.indexOf('|');
        String device = box.find(text.substring(0, bar));
        if (device != null) {
            return device + text.substring(bar);
        }
        return entry.rule.awaitsNames() && !isGraceOver ? null : text;
    }

    private static String chipOf(Entry entry) {
        String chip = entry.rule.chip().render(entry);
        return chip == null || chip.isEmpty() ? entry.namespace.chip : chip;
    }
}
