package io.fabrictwin.emulator.dialect.yang;

import io.fabrictwin.emulator.dialect.model.Paths;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.PathElem;
import io.grpc.Status;
import java.util.List;
import java.util.Map;

/** A requested path, which may hold the wildcards {@code *} and {@code ...}, and may leave keys out. */
final class PathPattern {
    static final String DEFAULT_ORIGIN = "openconfig";
    static final int NO_MATCH = -1;
    private static final int MAX_ELEMS = 32;

    private final String origin;
    private final List<PathElem> elems;

    PathPattern(Path prefix, Path path) {
        String given = path.getOrigin().isEmpty() ? prefix.getOrigin() : path.getOrigin();
        origin = given.isEmpty() ? DEFAULT_ORIGIN : given;
        elems = Paths.join(prefix, path);
        if (elems.size() > MAX_ELEMS) {
            throw Status.INVALID_ARGUMENT
                    .withDescription("a path may have at most " + MAX_ELEMS + " elements")
                    .asRuntimeException();
        }
    }

    String origin() {
        return origin;
    }

    /** How many of the leaf's elements lead to the node that the pattern names, or {@link #NO_MATCH}. */
    int depthIn(List<PathElem> leaf) {
        return depthIn(leaf, true);
    }

    /** Whether it would name the leaf, given the right keys. */
    boolean fitsByNames(List<PathElem> leaf) {
        return depthIn(leaf, false) != NO_MATCH;
    }

    private int depthIn(List<PathElem> leaf, boolean heedsKeys) {
        // Bit i: the first i elements of the pattern can match what has been read. No backtracking, so no blow-up.
        long matched = skipEllipses(1);
        for (int depth = 0; ; depth++) {
            if (isSet(matched, elems.size())) {
                return depth;
            }
            if (depth == leaf.size() || matched == 0) {
                return NO_MATCH;
            }
            long next = 0;
            for (int at = 0; at < elems.size(); at++) {
                if (isSet(matched, at) && isEllipsis(at)) {
                    next |= 1L << at;
                } else if (isSet(matched, at)
                        && hasName(elems.get(at), leaf.get(depth))
                        && (!heedsKeys || hasKeys(elems.get(at), leaf.get(depth)))) {
                    next |= 2L << at;
                }
            }
            matched = skipEllipses(next);
        }
    }

    private long skipEllipses(long matched) {
        long skipped = matched;
        for (int at = 0; at < elems.size(); at++) {
            if (isSet(skipped, at) && isEllipsis(at)) {
                skipped |= 2L << at;
            }
        }
        return skipped;
    }

    private boolean isEllipsis(int at) {
        return elems.get(at).getName().equals("...");
    }

    private static boolean isSet(long bits, int at) {
        return (bits >>> at & 1) != 0;
    }

    private static boolean hasName(PathElem wanted, PathElem actual) {
        String withoutModule = wanted.getName().substring(wanted.getName().indexOf(':') + 1);
        return withoutModule.equals("*") || withoutModule.equals(actual.getName());
    }

    private static boolean hasKeys(PathElem wanted, PathElem actual) {
        for (Map.Entry<String, String> key : wanted.getKeyMap().entrySet()) {
            if (!key.getValue().equals("*") && !key.getValue().equals(actual.getKeyOrDefault(key.getKey(), ""))) {
                return false;
            }
        }
        return true;
    }
}
