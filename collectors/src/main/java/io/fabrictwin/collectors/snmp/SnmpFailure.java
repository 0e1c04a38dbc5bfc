package io.fabrictwin.collectors.snmp;

import java.io.IOException;

/** An agent did not answer, or refused. The message is for the user, and holds no secret. */
final class SnmpFailure extends IOException {
    private static final long serialVersionUID = 1;

    /** What to do about it. */
    enum Cause {
        SILENCE,
        /** What we know of the agent's engine is out of date. */
        STALE_ENGINE,
        REFUSED_LOGIN
    }

    private final Cause reason;

    SnmpFailure(Cause reason, String message) {
        super(message);
        this.reason = reason;
    }

    Cause reason() {
        return reason;
    }
}
