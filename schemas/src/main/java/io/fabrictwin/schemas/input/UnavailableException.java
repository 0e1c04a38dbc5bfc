package io.fabrictwin.schemas.input;

/**
 * Something that the command needs cannot be had: a busy port, a locked directory, an unreachable server. The message is
 * shown as it is, on one line, and the command exits with 1.
 */
public class UnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UnavailableException(String message) {
        super(message);
    }

    public UnavailableException(String message, Throwable cause) {
        super(message, cause);
    }
}
