package io.fabrictwin.collectors.gnmi.state;

import io.fabrictwin.collectors.gnmi.profile.GnmiProfile;
import io.fabrictwin.collectors.gnmi.profile.Rule;
import io.fabrictwin.collectors.gnmi.profile.Template;
import io.fabrictwin.collectors.names.Directory;
import io.fabrictwin.schemas.catalogue.BinName;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.LaneName;
import io.fabrictwin.schemas.catalogue.NameOrder;
import io.fabrictwin.schemas.catalogue.VoqName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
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

        /** Those that are about it. It is empty for an event, which is named by its own leaves. */
        final List<Entry> entries = new ArrayList<>(1);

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
        if (definition != null && entry.rule.appliesTo(entry)) {
            String key = definition.keyOf(entry);
            String value = definition.value().render(entry);
            String before = key == null || !definition.keepsLowest() ? null : entry.lookUp(definition.table(), key);
            if (key != null
                    && value != null
                    && (before == null || NameOrder.compare(value, before) < 0)
                    && entry.namespace.define(definition.table(), key, value)) {
                localVersion++;
            }
        }
    }

    /** Forgets the tables of names of a namespace, until they are read again. */
    void forgetTables(Namespace namespace) {
        namespace.clearTables();
        localVersion++;
    }

    @Nullable
    Subject of(Entry entry) {
        if (!entry.rule.appliesTo(entry)) {
            return null;
        }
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
                subject.entries.add(entry);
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
        if (subject != null && subject.entries.remove(entry) && subject.entries.isEmpty()) {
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

    /** Whether it is about a box with several chips as a whole. */
    boolean isOfChassis(Entry entry) {
        return entry.rule.kind() == Kind.DEVICE && chipOf(entry).isEmpty() && box.hasSeveralChips();
    }

    private long version() {
        return localVersion + directory.version();
    }

    private @Nullable Key keyOf(Entry entry) {
        String name = entry.rule.nameOf(entry);
        // The chips of a chassis are its devices. What it says of itself, such as its uptime, must not make one more.
        if (name == null || isOfChassis(entry)) {
            return null;
        }
        Kind kind = entry.rule.kind() == null ? profile.kindOf(name) : entry.rule.kind();
        if (kind == Kind.VOQ) {
            name = VoqName.parse(name) == null ? null : withDeviceNamed(entry, name);
        } else if (kind == Kind.OPTIC || kind == Kind.FEC_BIN) {
            return onChipOfItsPort(entry, kind, name);
        } else if (kind == Kind.BIN && BinName.parse(name) == null) {
            return null;
        }
        String chip = kind == Kind.PORT && entry.rule.chip().isEmpty()
                ? profile.portChip().render(entry)
                : null;
        return kind == null || name == null || (name.isEmpty() && kind != Kind.DEVICE)
                ? null
                : new Key(box.device(chip == null || chip.isEmpty() ? chipOf(entry) : chip), kind, name);
    }

    /** One whose port is on no chip of a chassis, as a management port is, must not make one more device. */
    private @Nullable Key onChipOfItsPort(Entry entry, Kind kind, String name) {
        LaneName lane = LaneName.parse(name);
        String ofPort = entry.rule.chip().isEmpty() ? profile.portChip().render(new OfPort(lane.port(), entry)) : null;
        String chip = ofPort == null || ofPort.isEmpty() ? chipOf(entry) : ofPort;
        boolean isNamed = !name.isEmpty() && (kind == Kind.OPTIC || lane.number() != LaneName.WHOLE);
        return !isNamed || (chip.isEmpty() && box.hasSeveralChips()) ? null : new Key(box.device(chip), kind, name);
    }

    /** What a profile's {@code port-chip} is filled from. */
    private record OfPort(String port, Entry entry) implements Template.Scope {
        @Override
        public String variable(String name) {
            return port;
        }

        @Override
        public @Nullable String leaf(int index) {
            return null;
        }

        @Override
        public @Nullable String lookUp(String table, String key) {
            return entry.lookUp(table, key);
        }
    }

    private @Nullable String withDeviceNamed(Entry entry, String text) {
        int bar = text.indexOf('|');
        String given = text.substring(0, bar);
        // The name of one of this box's own chips may hold slashes itself.
        String device =
                given.startsWith(box.name + "/") ? box.device(given.substring(box.name.length() + 1)) : box.find(given);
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
