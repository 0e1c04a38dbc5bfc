package io.fabrictwin.embedded;

/** A server or its directory cannot be had. The message is one line for the user, and says what to do. */
public final class EmbeddedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public EmbeddedException(String message) {
        super(message);
    }

    public EmbeddedException(String message, Throwable cause) {
        super(message, cause);
    }
}
