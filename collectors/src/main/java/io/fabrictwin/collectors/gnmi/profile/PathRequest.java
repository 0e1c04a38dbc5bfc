package io.fabrictwin.collectors.gnmi.profile;

import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.PathElem;
import java.time.Duration;
import java.util.List;

/**
 * A path that a profile asks a box for.
 *
 * @param database the gNMI target without its namespace; mostly empty
 * @param namespace empty for the box as a whole
 * @param atLeast it is sampled no more often than this
 * @param refresh how often the box refreshes what is there, or zero; it is sampled often enough to see each refresh
 * @param ifTable it is asked for only where this table of names has rows; empty for everywhere
 * @param byKey how to ask for it piece by piece, if the box will not send it whole
 */
public record PathRequest(
        Path path,
        String database,
        String namespace,
        PathRequest.Mode mode,
        Duration atLeast,
        Duration refresh,
        String ifTable,
        List<PathRequest.KeyGroup> byKey) {
    /** How a path is read. */
    public enum Mode {
        SAMPLE,
        ON_CHANGE,
        /** With a Get, before subscribing and then once a minute. */
        GET
    }

    /** The keys of some tables of names, which are polled together, and no more often than {@code atLeast}. */
    public record KeyGroup(List<String> tables, Duration atLeast) {}

    static PathRequest read(YamlSection section) {
        Duration atLeast = section.duration("min-interval", Duration.ZERO);
        return new PathRequest(
                GnmiPaths.parse(section.text("path")),
                section.text("target", ""),
                "",
                section.choice("mode", Mode.SAMPLE),
                atLeast,
                section.duration("refresh", Duration.ZERO),
                section.text("if-table", ""),
                section.sections("by-key").stream()
                        .map(group -> new KeyGroup(group.texts("tables"), group.duration("min-interval", atLeast)))
                        .toList());
    }

    /** The gNMI target. */
    public String target() {
        return namespace.isEmpty() ? database : database + "/" + namespace;
    }

    /** The same, of one of a box's namespaces. */
    public PathRequest in(String newNamespace) {
        return new PathRequest(path, database, newNamespace, mode, atLeast, refresh, ifTable, byKey);
    }

    /** One key below it. */
    public PathRequest at(String key, KeyGroup group) {
        Path below =
                path.toBuilder().addElem(PathElem.newBuilder().setName(key)).build();
        return new PathRequest(below, database, namespace, mode, group.atLeast(), refresh, "", List.of());
    }

    @Override
    public String toString() {
        return (database.isEmpty() ? "" : target() + " ") + GnmiPaths.format(path);
    }
}
