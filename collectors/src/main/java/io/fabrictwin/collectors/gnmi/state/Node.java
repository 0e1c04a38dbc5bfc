package io.fabrictwin.collectors.gnmi.state;

import io.fabrictwin.collectors.gnmi.profile.PathStep;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A place in a box's tree that some rule's path leads to or through, with its latest value if it is a leaf. */
public final class Node {
    /** Stands for every path that no rule reads. */
    static final Node UNMAPPED = new Node(null, "", "", Map.of());

    /** Stands for every path that a rule would read, if its list entry had its keys. */
    public static final Node KEYLESS = new Node(null, "", "", Map.of());

    /** Stands for every path past the limits. */
    public static final Node REFUSED = new Node(null, "", "", Map.of());

    final @Nullable Node parent;

    /** The name with the keys. */
    final String id;

    final String name;
    final Map<String, String> keys;
    Map<String, Node> children = Map.of();
    List<PathTree.Match> matches = List.of();

    /** The entries that are at this node. */
    List<Entry> entries = List.of();

    /** The entries that this is a leaf of. */
    Entry[] readers = Entry.NONE;

    /** Whether its name is a key in all but form, as the rows of SONiC's tables are. */
    boolean isNamedFreely;

    boolean removed;

    /** The value, where it is not an unsigned {@link #number}. */
    @Nullable
    String text;

    long number;
    long timeNs;
    long arrivalNs;

    /** The value's place among all that the box sent, from 1; 0 while there is none. */
    long sequence;

    /** The last restatement that took its value. */
    long restatement;

    /** Whether the value is yet to be counted as mapped or bad. */
    boolean uncounted;

    Node(@Nullable Node parent, String id, String name, Map<String, String> keys) {
        this.parent = parent;
        this.id = id;
        this.name = name;
        this.keys = keys;
    }

    public boolean isStandIn() {
        return this == UNMAPPED || this == KEYLESS || this == REFUSED;
    }

    String asText() {
        return text == null ? Long.toUnsignedString(number) : text;
    }

    public String path() {
        return parent == null ? "" : parent.path() + "/" + id;
    }

    public String pathWithoutKeys() {
        return parent == null ? "" : parent.pathWithoutKeys() + "/" + (isNamedFreely ? PathStep.ANY : name);
    }

    /** Whether any rule reads its value. */
    public boolean isRead() {
        return readers.length > 0;
    }

    /** Whether any rule's own path ends here. */
    public boolean hasEntries() {
        return !entries.isEmpty();
    }

    public boolean isRemoved() {
        return removed;
    }

    /** Whether a rule takes its children's names as a variable. */
    public boolean takesAnyName() {
        return matches.stream().anyMatch(match -> match.step().leadsToAnyName());
    }
}
