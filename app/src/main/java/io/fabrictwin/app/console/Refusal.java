package io.fabrictwin.app.console;

/** A request that is turned away, with the status and the reason that its sender is given. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int status;

    Refusal(int status, String reason) {
        super(reason, null, false, false);
        this.status = status;
    }
}
