package io.fabrictwin.schemas.catalogue;

import org.jspecify.annotations.Nullable;

/** The name of a VOQ, written {@code egress device|port|class}. */
public record VoqName(String egressDevice, String egressPort, String trafficClass) {

    /** Returns null where the text has fewer than three parts. Any further bars belong to the port. */
    public static @Nullable VoqName parse(String text) {
        int first = text.indexOf('|');
        int last = text.lastIndexOf('|');
        if (first <= 0 || last <= first + 1) {
            return null;
        }
        return new VoqName(text.substring(0, first), text.substring(first + 1, last), text.substring(last + 1));
    }

    @Override
    public String toString() {
        return egressDevice + '|' + egressPort + '|' + trafficClass;
    }
}
