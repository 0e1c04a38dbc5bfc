package io.fabrictwin.collectors.session;

/** A running collection from one target. */
public interface Session extends AutoCloseable {

    /** Stops without waiting for the device. Whatever the session sends afterwards is ignored. */
    @Override
    void close();
}
