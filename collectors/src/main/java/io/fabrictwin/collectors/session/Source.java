package io.fabrictwin.collectors.session;

/**
 * One protocol's way to one target. Implementations are values: when the targets file changes, a session is restarted
 * only if its source no longer equals the old one.
 */
public interface Source {

    /** Such as {@code gnmi}. */
    String protocol();

    /** Starts collecting, for ever, and returns at once. Trouble is reported to the sink and never thrown. */
    Session start(SampleSink sink);

    /**
     * Reads the target once, naming it {@code device}.
     *
     * @throws UnavailableException where it cannot be reached or refuses
     */
    ProbeResult probe(String device);
}
