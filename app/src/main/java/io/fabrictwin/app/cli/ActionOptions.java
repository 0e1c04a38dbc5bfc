package io.fabrictwin.app.cli;

import io.fabrictwin.analytics.store.actions.IncidentLog.Action;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that act on an incident. */
final class ActionOptions {
    @Option(
            names = "--ack",
            description = "Say that you have it. It no longer holds the headline, unless it gets worse.")
    boolean acknowledge;

    @Option(names = "--unack", description = "Take an acknowledgement back.")
    boolean unacknowledge;

    @Option(names = "--note", paramLabel = "TEXT", description = "Add a note.")
    @Nullable
    String note;

    @Option(names = "--close", description = "Say that it is dealt with. It returns if its fault does.")
    boolean close;

    @Option(names = "--reopen", description = "Take a closing back.")
    boolean reopen;

    @Mixin
    AuthorOption author;

    /** Empty where the command only asks. */
    Set<Action> given() {
        return Map.of(
                        Action.ACKNOWLEDGE,
                        acknowledge,
                        Action.UNACKNOWLEDGE,
                        unacknowledge,
                        Action.NOTE,
                        note != null,
                        Action.CLOSE,
                        close,
                        Action.REOPEN,
                        reopen)
                .entrySet()
                .stream()
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }
}
