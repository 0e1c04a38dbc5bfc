package io.fabrictwin.collectors.gnmi.state;

import io.fabrictwin.collectors.gnmi.profile.GnmiPaths;
import io.fabrictwin.collectors.gnmi.profile.GnmiProfile;
import io.fabrictwin.collectors.gnmi.profile.PathKeys;
import io.fabrictwin.collectors.gnmi.profile.PathStep;
import io.fabrictwin.collectors.gnmi.profile.Rule;
import io.fabrictwin.collectors.names.Directory;
import io.fabrictwin.gnmi.wire.PathElem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The paths of one box that the rules read, grown as they arrive. Origins and modules' names play no part. */
public final class PathTree {
    /** The key that holds an entry's position in a list that has no keys. */
    public static final String POSITION = "#";

    static final int MAX_NAME_CHARS = 512;

    /** A list that is added up holds priorities, or the ports of one box. */
    private static final int MAX_PARTS = 2048;

    private static final int MAX_ROOTS = 1024;
    private static final Pattern DATABASE_IN_NAMESPACE = Pattern.compile("\\w+_DB/([\\w-]{1,64})");

    private final GnmiProfile profile;
    private final Directory.Box box;
    private final int maxNodes;
    private final Map<String, Node> roots = new HashMap<>();
    private final Map<String, Namespace> namespaces = new HashMap<>();
    private final Set<Entry> entries = new LinkedHashSet<>();
    private final Map<Sum, Entry> sums = new HashMap<>();
    /** Emptied whenever the tree changes. */
    private final Map<List<PathElem>, List<Node>> leavesByPath = new HashMap<>();

    private int nodes;

    private record Sum(PathStep rule, Namespace namespace, Map<String, String> variables) {}

    /** How far one rule has been followed. It has an entry once its own path has ended. */
    record Match(
            Rule rule,
            PathStep step,
            Namespace namespace,
            Map<String, String> variables,
            @Nullable Entry entry) {}

    PathTree(GnmiProfile profile, Directory.Box box, int maxNodes) {
        this.profile = profile;
        this.box = box;
        this.maxNodes = maxNodes;
    }

    Collection<Entry> entries() {
        return entries;
    }

    /** The keys of a table of names, in one of the namespaces. */
    public Set<String> keysOf(String namespace, String table) {
        Namespace known = namespaces.get(namespace);
        return known == null ? Set.of() : known.keysOf(table);
    }

    Namespace namespace(String chip) {
        return namespaces.computeIfAbsent(chip, unused -> new Namespace(chip, maxNodes));
    }

    /** The leaves that a rule reads, at or below the nodes that a path names in any root. */
    List<Node> leavesBelow(List<PathElem> path) {
        return leavesByPath.computeIfAbsent(path, unused -> {
            List<Node> below = new ArrayList<>();
            roots.values().forEach(root -> below.addAll(select(root, path)));
            for (int i = 0; i < below.size(); i++) {
                below.addAll(below.get(i).children.values());
            }
            return below.stream().filter(Node::isRead).toList();
        });
    }

    public Node root(String target) {
        Node root = roots.get(target);
        if (root != null || roots.size() >= MAX_ROOTS) {
            return root == null ? Node.REFUSED : root;
        }
        Matcher database = DATABASE_IN_NAMESPACE.matcher(target);
        Namespace namespace = namespace(database.matches() ? database.group(1) : "");
        box.addChip(namespace.chip);
        root = new Node(null, "", "", Map.of());
        root.matches = profile.rules().stream()
                .map(rule -> new Match(rule, rule.start(), namespace, Map.of(Rule.TARGET, box.name), null))
                .toList();
        roots.put(target, root);
        return root;
    }

    public Node find(Node from, List<PathElem> path, PathKeys more) {
        Node node = from;
        for (PathElem element : path) {
            node = child(node, element.getName(), element.getKeyMap(), more);
        }
        return node;
    }

    /** The child, made where it is new, or the node that stands for it. */
    public Node child(Node parent, String givenName, Map<String, String> givenKeys, PathKeys more) {
        if (parent.isStandIn()) {
            return parent;
        }
        Node known = givenKeys.isEmpty() ? parent.children.get(givenName) : null;
        if (known != null) {
            return known;
        }
        String name = GnmiPaths.withoutModule(givenName);
        Map<String, String> keys = null;
        boolean isVariable = false;
        for (Match match : parent.matches) {
            for (PathStep step : match.step().next(name)) {
                keys = keys == null ? plain(givenKeys) : keys;
                isVariable |= step.variable != null;
                for (String key : step.keys.keySet()) {
                    keys.computeIfAbsent(key, unused -> more.find(name, key));
                }
                if (keys.isEmpty() && step.keys.containsValue(PathStep.ANY)) {
                    keys.computeIfAbsent(POSITION, key -> more.find(name, key));
                }
            }
        }
        if (keys == null) {
            return Node.UNMAPPED;
        }
        String ownName = isVariable ? givenName : name;
        String id = id(ownName, keys);
        known = parent.children.get(id);
        if (known != null) {
            return known;
        }
        return nodes >= maxNodes || id.length() > MAX_NAME_CHARS
                ? Node.REFUSED
                : grow(parent, new Node(parent, id.intern(), ownName.intern(), Map.copyOf(keys)), name);
    }

    /** The nodes that a path names. Keys that it leaves out, or gives as {@code *}, stand for all. */
    public List<Node> select(Node root, List<PathElem> path) {
        List<Node> selected = List.of(root);
        for (PathElem element : path) {
            Map<String, String> keys = plain(element.getKeyMap());
            keys.values().removeIf(PathStep.ANY::equals);
            String name = element.getName();
            String bareName = GnmiPaths.withoutModule(name);
            String id = id(bareName, keys);
            selected = selected.stream()
                    .flatMap(node -> node.children.containsKey(id)
                            ? Stream.of(node.children.get(id))
                            : node.children.values().stream()
                                    .filter(child -> name.equals(PathStep.ANY)
                                            || child.name.equals(name)
                                            || child.name.equals(bareName))
                                    .filter(child -> child.keys.entrySet().containsAll(keys.entrySet())))
                    .toList();
        }
        return selected;
    }

    /** Removes a node and all below it, and hands over the entries that went with them. */
    void remove(Node node, Consumer<Entry> removed) {
        List.copyOf(node.children.values()).forEach(child -> remove(child, removed));
        if (node.parent == null || node.removed) {
            return;
        }
        node.removed = true;
        node.parent.children.remove(node.id);
        nodes--;
        leavesByPath.clear();
        for (Entry reader : node.readers) {
            reader.removeLeaf(node);
        }
        for (Entry entry : node.entries) {
            entry.places.remove(node);
            if (entry.places.isEmpty()) {
                entries.remove(entry);
                sums.remove(new Sum(entry.rule.start(), entry.namespace, entry.variables));
                removed.accept(entry);
            }
        }
    }

    private Node grow(Node parent, Node node, String name) {
        List<Match> matches = new ArrayList<>();
        boolean fits = false;
        boolean lacksKeys = false;
        for (Match match : parent.matches) {
            for (PathStep step : match.step().next(name)) {
                Map<String, String> variables = bind(step, node, match.variables());
                if (variables == null) {
                    lacksKeys |= !node.keys.keySet().containsAll(step.keys.keySet());
                    continue;
                }
                fits = true;
                node.isNamedFreely |= step.variable != null;
                Entry entry = step.isEntry() ? addEntry(match, node, variables) : match.entry();
                if (entry != null && step.leaf() != PathStep.NO_LEAF && entry.leaves[step.leaf()].length < MAX_PARTS) {
                    entry.addLeaf(step.leaf(), node);
                }
                if (step.hasNext()) {
                    matches.add(new Match(match.rule(), step, match.namespace(), variables, entry));
                }
            }
        }
        if (!fits) {
            return lacksKeys ? Node.KEYLESS : Node.UNMAPPED;
        }
        node.matches = List.copyOf(matches);
        if (parent.children.isEmpty()) {
            parent.children = new HashMap<>(2);
        }
        parent.children.put(node.id, node);
        nodes++;
        leavesByPath.clear();
        return node;
    }

    private Entry addEntry(Match match, Node node, Map<String, String> variables) {
        Supplier<Entry> fresh = () -> new Entry(match.rule(), match.namespace(), variables);
        Entry entry = match.rule().addsUp()
                ? sums.computeIfAbsent(
                        new Sum(match.rule().start(), match.namespace(), variables), unused -> fresh.get())
                : fresh.get();
        entry.places.add(node);
        node.entries = Stream.concat(node.entries.stream(), Stream.of(entry)).toList();
        entries.add(entry);
        String chip =
                match.rule().chip().hasLookups() ? null : match.rule().chip().render(entry);
        if (chip != null) {
            box.addChip(chip);
        }
        return entry;
    }

    /** The variables after a step, or null where the node does not fit it. */
    private static @Nullable Map<String, String> bind(PathStep step, Node node, Map<String, String> before) {
        if (step.variable == null && step.keys.isEmpty()) {
            return before;
        }
        Map<String, String> variables = new HashMap<>(before);
        if (step.variable != null) {
            if (!step.allows(step.variable, node.name)) {
                return null;
            }
            variables.put(step.variable, node.name);
        }
        for (Map.Entry<String, String> wanted : step.keys.entrySet()) {
            String value = node.keys.get(wanted.getKey());
            String variable = PathStep.variableIn(wanted.getValue());
            if (variable != null && value != null && step.allows(variable, value)) {
                variables.put(variable, value);
            } else if (wanted.getValue().equals(PathStep.ANY)
                    ? node.keys.isEmpty()
                    : !wanted.getValue().equals(value)) {
                return null;
            }
        }
        return Map.copyOf(variables);
    }

    private static String id(String name, Map<String, String> sortedKeys) {
        return sortedKeys.isEmpty()
                ? name
                : sortedKeys.entrySet().stream().map(key -> "[" + key + "]").collect(Collectors.joining("", name, ""));
    }

    private static Map<String, String> plain(Map<String, String> keys) {
        Map<String, String> plain = new TreeMap<>();
        keys.forEach((key, value) -> plain.put(GnmiPaths.plain(key).intern(), value.intern()));
        return plain;
    }
}
