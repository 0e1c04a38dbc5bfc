package io.fabrictwin.collectors.gnmi.state;

import io.fabrictwin.collectors.gnmi.profile.Rule;
import io.fabrictwin.collectors.gnmi.profile.Template;
import io.fabrictwin.collectors.session.RefreshClock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One rule at one place of a box's tree: a port's counters, say. */
final class Entry implements Template.Scope {
    static final Entry[] NONE = {};

    private static final Node[] NO_NODES = {};

    final Rule rule;

    /** One, or those that are added up; none once it is removed. */
    final List<Node> places = new ArrayList<>(1);

    final Namespace namespace;
    final Map<String, String> variables;

    /** Whether it is a record of events, which are named by their own leaves. */
    final boolean isNamedByLeaves;

    /** For each of the rule's leaves, the nodes that fit it: one, or one for each entry of a list that is added up. */
    final Node[][] leaves;

    /** Whether it is queued for the next frame. */
    boolean queued;

    /** The last restatement that took any of its values. */
    long restatement;

    /** Values up to this sequence number have been put in a frame. */
    long writtenUpTo;

    /** What it is about, or null where that is unknown or outside the fabric; as of {@link #namedAt}. */
    Subjects.@Nullable Subject subject;

    long namedAt = -1;
    boolean explained;

    /** The peer as the box last gave it, and as it was named at {@link #peerNamedAt}. */
    String peerAsGiven = "";

    @Nullable
    String peer;

    long peerNamedAt = -1;

    @Nullable
    RefreshClock refreshClock;

    /** What tells the last poll or event that was reported from the next; 0 before the first. */
    long reported;

    /** By the leaf that gives the time of the last one. */
    Map<Integer, ReadingTimes.EventCount> eventCounts = Map.of();

    /** Shared by the leaves that no other entry reads. */
    private final Entry[] alone = {this};

    Entry(Rule rule, Namespace namespace, Map<String, String> variables) {
        this.rule = rule;

        this.namespace = namespace;
        this.variables = variables;
        isNamedByLeaves = rule.name().leaves().length > 0;
        leaves = new Node[rule.leafCount()][];
        Arrays.fill(leaves, NO_NODES);
    }

    @Override
    public @Nullable String variable(String name) {
        return variables.get(name);
    }

    @Override
    public @Nullable String leaf(int index) {
        Node[] nodes = leaves[index];
        return nodes.length == 0 || nodes[0].sequence == 0 ? null : nodes[0].asText();
    }

    @Override
    public @Nullable String lookUp(String table, String key) {
        return namespace.lookUp(table, key);
    }

    void addLeaf(int index, Node leaf) {
        leaves[index] = append(leaves[index], leaf);
        leaf.readers = leaf.readers.length == 0 ? alone : append(leaf.readers, this);
    }

    void removeLeaf(Node leaf) {
        for (int i = 0; i < leaves.length; i++) {
            leaves[i] = Arrays.stream(leaves[i]).filter(other -> other != leaf).toArray(Node[]::new);
        }
    }

    private static <T> T[] append(T[] array, T item) {
        T[] longer = Arrays.copyOf(array, array.length + 1);
        longer[array.length] = item;
        return longer;
    }
}
