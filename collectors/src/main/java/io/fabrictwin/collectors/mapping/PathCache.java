package io.fabrictwin.collectors.mapping;

import com.google.protobuf.InvalidProtocolBufferException;
import io.fabrictwin.schemas.wire.gnmi.Path;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds a node by the bytes of its prefix and path, without decoding them. A box sends the same paths in the same order
 * sample after sample, so each place remembers the one that followed it, and one comparison mostly settles it.
 */
final class PathCache {
    private static final int BYTES_PER_PLACE = 64;

    private final PathTree tree;
    private final long maxBytes;
    private final Map<ByteBuffer, byte[]> spellings = new HashMap<>();
    private Place prefixes = new Place(new byte[0]);
    private long bytes;

    /** A prefix, or a path below one. */
    static final class Place {
        private final byte[] spelling;
        private Map<ByteBuffer, Place> below = Map.of();
        private @Nullable Place lastBelow;
        private @Nullable Place next;
        private @Nullable Node node;

        private Place(byte[] spelling) {
            this.spelling = spelling;
        }

        Path decode() {
            try {
                return Path.parseFrom(spelling);
            } catch (InvalidProtocolBufferException e) {
                throw new Wire.MalformedException();
            }
        }
    }

    /** It holds about as much as the tree may, and starts afresh when it is full. */
    PathCache(PathTree tree, int maxSeries) {
        this.tree = tree;
        maxBytes = 2L * BYTES_PER_PLACE * maxSeries;
    }

    Place prefix(byte[] message, int from, int to) {
        return below(prefixes, message, from, to);
    }

    Place below(Place above, byte[] message, int from, int to) {
        Place last = above.lastBelow;
        Place place = last == null ? null : last.next;
        if (place == null || !Arrays.equals(place.spelling, 0, place.spelling.length, message, from, to)) {
            place = lookUp(above, message, from, to);
            if (last != null) {
                last.next = place;
            }
        }
        above.lastBelow = place;
        return place;
    }

    Node node(Place prefix, Place path) {
        Node node = path.node;
        if (node == null || node.removed || node == Node.REFUSED) {
            Path decoded = prefix.decode();
            node = tree.find(
                    tree.root(decoded.getTarget()), GnmiPaths.join(decoded, path.decode()), PathTree.Keys.NONE);
            path.node = node;
        }
        return node;
    }

    private Place lookUp(Place above, byte[] message, int from, int to) {
        ByteBuffer key = ByteBuffer.wrap(message, from, to - from);
        Place place = above.below.get(key);
        if (place != null) {
            return place;
        }
        if (bytes > maxBytes) {
            above.below = Map.of();
            prefixes = new Place(new byte[0]);
            spellings.clear();
            bytes = 0;
        }
        byte[] spelling = spellings.get(key);
        if (spelling == null) {
            spelling = Arrays.copyOfRange(message, from, to);
            spellings.put(ByteBuffer.wrap(spelling), spelling);
            bytes += spelling.length;
        }
        bytes += BYTES_PER_PLACE;
        place = new Place(spelling);
        if (above.below.isEmpty()) {
            above.below = new HashMap<>();
        }
        above.below.put(ByteBuffer.wrap(spelling), place);
        return place;
    }
}
