package io.fabrictwin.collectors.gnmi.decode;

import com.google.protobuf.InvalidProtocolBufferException;
import io.fabrictwin.collectors.gnmi.profile.GnmiPaths;
import io.fabrictwin.collectors.gnmi.profile.PathKeys;
import io.fabrictwin.collectors.gnmi.state.Node;
import io.fabrictwin.collectors.gnmi.state.PathTree;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.PathElem;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds a node by the bytes of its prefix and path, without decoding them. A box sends the same paths in the same order
 * sample after sample, so the next in that order is tried first, and one comparison mostly settles it.
 */
final class PathCache {
    /** What a path is reckoned to cost, apart from its spelling. */
    private static final int BYTES_PER_PATH = 32;

    /** Up to this many paths below a prefix are searched one by one, which spares most prefixes a map. */
    private static final int FEW = 24;

    private final PathTree tree;
    private final long maxBytes;
    private final Map<ByteBuffer, Prefix> prefixes = new HashMap<>();
    private final Map<ByteBuffer, byte[]> spellings = new HashMap<>();
    private @Nullable Prefix last;
    private long bytes;

    /** A prefix, with the paths that have come below it, in the order in which they first did. */
    static final class Prefix {
        private final byte[] spelling;
        private @Nullable Prefix next;
        private byte[][] paths = new byte[4][];
        private @Nullable Node[] nodes = new Node[4];
        private @Nullable Map<ByteBuffer, Integer> index;
        private int count;
        private int expected;

        private Prefix(byte[] spelling) {
            this.spelling = spelling;
        }

        Path decode() {
            return PathCache.decode(spelling, 0, spelling.length);
        }
    }

    /** It holds somewhat more than the tree may, and starts afresh when it is full. */
    PathCache(PathTree tree, int maxSeries) {
        this.tree = tree;
        maxBytes = 4L * BYTES_PER_PATH * maxSeries;
    }

    static Path decode(byte[] message, int from, int to) {
        try {
            return Path.parser().parseFrom(message, from, to - from);
        } catch (InvalidProtocolBufferException e) {
            throw new WireCursor.MalformedException();
        }
    }

    Prefix prefix(byte[] message, int from, int to) {
        Prefix prefix = last == null ? null : last.next;
        if (prefix == null || !spells(prefix.spelling, message, from, to)) {
            prefix = lookUp(message, from, to);
            if (last != null) {
                last.next = prefix;
            }
        }
        last = prefix;
        return prefix;
    }

    Node node(Prefix prefix, byte[] message, int from, int to) {
        int at = prefix.expected;
        if (at >= prefix.count || !spells(prefix.paths[at], message, from, to)) {
            at = search(prefix, message, from, to);
        }
        Node node = at < 0 ? null : prefix.nodes[at];
        if (node == null || node.isRemoved() || node == Node.REFUSED) {
            Path above = prefix.decode();
            List<PathElem> path = GnmiPaths.join(above, decode(message, from, to));
            node = tree.find(tree.root(above.getTarget()), path, PathKeys.NONE);
            at = at < 0 ? add(prefix, message, from, to) : at;
            prefix.nodes[at] = node;
        }
        prefix.expected = at + 1 == prefix.count ? 0 : at + 1;
        return node;
    }

    private Prefix lookUp(byte[] message, int from, int to) {
        Prefix prefix = prefixes.get(ByteBuffer.wrap(message, from, to - from));
        if (prefix == null) {
            prefix = new Prefix(Arrays.copyOfRange(message, from, to));
            charge(4L * BYTES_PER_PATH + prefix.spelling.length);
            prefixes.put(ByteBuffer.wrap(prefix.spelling), prefix);
        }
        return prefix;
    }

    private static int search(Prefix prefix, byte[] message, int from, int to) {
        if (prefix.index != null) {
            return prefix.index.getOrDefault(ByteBuffer.wrap(message, from, to - from), -1);
        }
        for (int at = 0; at < prefix.count; at++) {
            if (spells(prefix.paths[at], message, from, to)) {
                return at;
            }
        }
        return -1;
    }

    private int add(Prefix prefix, byte[] message, int from, int to) {
        byte[] spelling = spellings.get(ByteBuffer.wrap(message, from, to - from));
        if (spelling == null) {
            spelling = Arrays.copyOfRange(message, from, to);
            spellings.put(ByteBuffer.wrap(spelling), spelling);
            charge(spelling.length);
        }
        charge(BYTES_PER_PATH);
        if (prefix.count == prefix.paths.length) {
            prefix.paths = Arrays.copyOf(prefix.paths, 2 * prefix.count);
            prefix.nodes = Arrays.copyOf(prefix.nodes, 2 * prefix.count);
        }
        prefix.paths[prefix.count++] = spelling;
        if (prefix.count > FEW) {
            Map<ByteBuffer, Integer> index = prefix.index == null ? new HashMap<>() : prefix.index;
            for (int at = index.size(); at < prefix.count; at++) {
                index.put(ByteBuffer.wrap(prefix.paths[at]), at);
            }
            prefix.index = index;
        }
        return prefix.count - 1;
    }

    /** A prefix in use when all is forgotten lasts only to the end of its notification. */
    private void charge(long more) {
        bytes += more;
        if (bytes > maxBytes) {
            prefixes.clear();
            spellings.clear();
            last = null;
            bytes = 0;
        }
    }

    private static boolean spells(byte[] spelling, byte[] message, int from, int to) {
        return Arrays.equals(spelling, 0, spelling.length, message, from, to);
    }
}
