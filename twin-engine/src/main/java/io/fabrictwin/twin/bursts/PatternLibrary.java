package io.fabrictwin.twin.bursts;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The played patterns of each port shape, made when first asked for. They depend on the key alone, so the cache changes
 * no answer. Thread-safe.
 */
final class PatternLibrary {
    /** A set of patterns takes about a megabyte. Past this many the cache starts anew. */
    private static final int MOST_SETS = 256;

    /** How busy senders are is told apart in steps of this ratio, and this many either side of 1. */
    private static final double STEP = 1.2;

    private static final int MOST_STEPS = 5;

    private static final Map<Key, List<PlayedPattern>> PLAYED = new ConcurrentHashMap<>();

    private record Key(PortShape shape, boolean collective, int senderBusyStep) {}

    private PatternLibrary() {}

    static List<PlayedPattern> general(PortShape shape) {
        return played(new Key(shape, false, 0));
    }

    static List<PlayedPattern> collective(PortShape shape, double senderBusy) {
        long step = Math.round(Math.log(senderBusy) / Math.log(STEP));
        return played(new Key(shape, true, (int) Math.max(-MOST_STEPS, Math.min(MOST_STEPS, step))));
    }

    private static List<PlayedPattern> played(Key key) {
        if (PLAYED.size() >= MOST_SETS && !PLAYED.containsKey(key)) {
            PLAYED.clear();
        }
        return PLAYED.computeIfAbsent(key, PatternLibrary::play);
    }

    private static List<PlayedPattern> play(Key key) {
        List<BurstPattern> patterns = key.collective()
                ? Priors.collective(key.shape(), StrictMath.pow(STEP, key.senderBusyStep()))
                : Priors.general(key.shape());
        return patterns.stream()
                .map(pattern -> new PlayedPattern(pattern, key.shape(), key.collective()))
                .filter(PlayedPattern::buildsQueues)
                .toList();
    }
}
