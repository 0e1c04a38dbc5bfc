package io.fabrictwin.formats.prometheus;

import java.util.Map;

/** Takes the samples of Prometheus series. */
public interface SeriesSink {
    long NO_TIME = -1;

    /** Samples of other names are passed over unparsed. */
    boolean wants(String name);

    /** The time is in Unix nanoseconds, or {@link #NO_TIME}. The labels are valid during the call alone. */
    void accept(String name, Map<String, String> labels, double value, long timeNs);

    /** A line that cannot be read. */
    void bad(String problem);
}
