package io.fabrictwin.collectors.mapping;

import io.fabrictwin.schemas.input.YamlSection;
import io.fabrictwin.schemas.wire.gnmi.Path;
import java.time.Duration;

/**
 * A path that a profile asks a box for.
 *
 * @param target the gNMI target, such as a database's name; mostly empty
 * @param atLeast it is sampled no more often than this
 * @param refresh how often the box refreshes what is there, or zero; it is sampled often enough to see each refresh
 */
public record Request(Path path, String target, Request.Mode mode, Duration atLeast, Duration refresh) {

    /** How a path is read. */
    public enum Mode {
        SAMPLE,
        ON_CHANGE,
        /** With a Get, before subscribing and then once a minute. */
        GET
    }

    static Request read(YamlSection section) {
        return new Request(
                GnmiPaths.parse(section.text("path")),
                section.text("target", ""),
                section.choice("mode", Mode.SAMPLE),
                section.duration("min-interval", Duration.ZERO),
                section.duration("refresh", Duration.ZERO));
    }

    /** The same, of one of a box's namespaces. */
    public Request in(String namespace) {
        return namespace.isEmpty() ? this : new Request(path, target + "/" + namespace, mode, atLeast, refresh);
    }

    @Override
    public String toString() {
        return (target.isEmpty() ? "" : target + " ") + GnmiPaths.format(path);
    }
}
