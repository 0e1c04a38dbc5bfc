package io.fabrictwin.schemas.input;

/**
 * Something that the user gave is wrong. The message is shown as it is, on one line, and the command exits with 2: it
 * names the file, line or key, and says what to do.
 */
public class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BadInputException(String message) {
        super(message);
    }

    public BadInputException(String message, Throwable cause) {
        super(message, cause);
    }

    public static BadInputException at(Object file, long line, String problem) {
        return new BadInputException(file + ":" + line + ": " + problem);
    }
}
