package io.fabrictwin.collectors.importers;

/** One message cannot be read. It is counted, and the next is read. */
public final class BadMessage extends Exception {
    private static final long serialVersionUID = 1;

    public BadMessage(String problem) {
        super(problem, null, false, false);
    }
}
