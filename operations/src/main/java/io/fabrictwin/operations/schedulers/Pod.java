package io.fabrictwin.operations.schedulers;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is known of one pod of Kubernetes. Texts that are not known are empty. */
final class Pod {
    final String namespace;
    /** By their keys as kube-state-metrics spells them, with underscores for all punctuation. */
    final Map<String, String> labels = new HashMap<>();

    String node = "";
    String phase = "";
    String ownerKind = "";
    String ownerName = "";
    boolean usesGpus;

    @Nullable
    Instant start;

    @Nullable
    Instant end;

    Pod(String namespace) {
        this.namespace = namespace;
    }

    boolean hasFailed() {
        return phase.equals("Failed");
    }

    boolean isOver() {
        return hasFailed() || phase.equals("Succeeded") || (phase.isEmpty() && end != null);
    }
}
