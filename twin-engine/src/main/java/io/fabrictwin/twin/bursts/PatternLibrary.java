package io.fabrictwin.twin.bursts;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The played patterns of each port shape, made when first asked for. They depend on the shape alone, so the cache
 * changes no answer, and there are too few shapes for it to need a limit. Thread-safe.
 */
final class PatternLibrary {
    private static final Map<PortShape, List<PlayedPattern>> PLAYED = new ConcurrentHashMap<>();

    private PatternLibrary() {}

    static List<PlayedPattern> of(PortShape shape) {
        return PLAYED.computeIfAbsent(shape, PatternLibrary::play);
    }

    private static List<PlayedPattern> play(PortShape shape) {
        return BurstPattern.candidates(shape.queues(), shape.paused()).stream()
                .map(pattern -> new PlayedPattern(pattern, shape))
                .filter(PlayedPattern::buildsQueues)
                .toList();
    }
}
