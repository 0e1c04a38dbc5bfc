package io.fabrictwin.collectors.foreign;

/** One message cannot be read. It is counted, and the next is read. */
final class BadMessage extends Exception {
    private static final long serialVersionUID = 1;

    BadMessage(String problem) {
        super(problem, null, false, false);
    }
}
