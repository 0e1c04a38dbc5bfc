package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Quantities;
import java.util.List;
import java.util.stream.Stream;

/**
 * What to change in the fabric as it stands at the end of the recording. A part is a device, all the chips of a box, or
 * {@code device|name} of a link's end or of a port.
 *
 * @param restore parts that are down and come back first; {@link #EVERYTHING} stands for all of them
 * @param addElements how many elements to add beside those that leaves are cabled to, in each group of leaves
 * @param load the factor on every job's bytes
 */
public record Changes(
        List<String> fail,
        List<String> drain,
        List<String> restore,
        int addElements,
        List<LinkSpeed> linkSpeeds,
        double load) {

    public static final String EVERYTHING = "all";
    public static final Changes NONE = new Changes(List.of(), List.of(), List.of(), 0, List.of(), 1);

    public static final int MOST_ADDED = 256;
    public static final double MOST_LOAD = 100;

    /** The new usable speed of a part's links, or of {@link #EVERYTHING}. */
    public record LinkSpeed(String part, long bps) {
        /** Reads {@code SPEED} or {@code PART=SPEED}. */
        public static LinkSpeed parse(String text) {
            int equals = text.lastIndexOf('=');
            long bps = Quantities.bitsPerSecond(text.substring(equals + 1));
            if (bps <= 0) {
                throw new BadInputException("a link's speed must be above zero; to take a link out, fail it");
            }
            return new LinkSpeed(equals < 0 ? EVERYTHING : text.substring(0, equals), bps);
        }
    }

    public Changes {
        fail = List.copyOf(fail);
        drain = List.copyOf(drain);
        restore = List.copyOf(restore);
        linkSpeeds = List.copyOf(linkSpeeds);
        if (addElements < 0 || addElements > MOST_ADDED) {
            throw new BadInputException("the elements to add must be from 0 to " + MOST_ADDED + ", not " + addElements);
        }
        if (!(load >= 1 / MOST_LOAD && load <= MOST_LOAD)) {
            throw new BadInputException("the load must be a factor from 0.01 to 100, not " + load);
        }
    }

    public static Changes failing(List<String> parts) {
        return new Changes(parts, List.of(), List.of(), 0, List.of(), 1);
    }

    public Changes and(Changes more) {
        return new Changes(
                both(fail, more.fail),
                both(drain, more.drain),
                both(restore, more.restore),
                addElements + more.addElements,
                both(linkSpeeds, more.linkSpeeds),
                load * more.load);
    }

    private static <T> List<T> both(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
