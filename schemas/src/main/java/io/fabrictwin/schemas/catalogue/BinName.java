package io.fabrictwin.schemas.catalogue;

import org.jspecify.annotations.Nullable;

/**
 * The name of one bin of a latency histogram, written {@code port|class|upper edge}. The edge is in whole nanoseconds,
 * or {@code inf} for the last bin. A bin begins where the one below it, of the same port and class, ends.
 *
 * @param upperNs {@link #ENDLESS} for the last bin
 */
public record BinName(String port, String trafficClass, long upperNs) {
    public static final long ENDLESS = Long.MAX_VALUE;

    private static final String ENDLESS_TEXT = "inf";

    /** Returns null where the text is not of that form. Any further bars belong to the port. */
    public static @Nullable BinName parse(String text) {
        int last = text.lastIndexOf('|');
        int middle = text.lastIndexOf('|', last - 1);
        String edge = text.substring(last + 1);
        if (middle <= 0 || !(edge.equals(ENDLESS_TEXT) || edge.matches("[1-9][0-9]{0,17}"))) {
            return null;
        }
        return new BinName(
                text.substring(0, middle),
                text.substring(middle + 1, last),
                edge.equals(ENDLESS_TEXT) ? ENDLESS : Long.parseLong(edge));
    }

    @Override
    public String toString() {
        return port + '|' + trafficClass + '|' + (upperNs == ENDLESS ? ENDLESS_TEXT : Long.toString(upperNs));
    }
}
