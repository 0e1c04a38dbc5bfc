package io.fabrictwin.schemas.input;

/** Makes text from users and devices safe to print. */
public final class Text {
    private static final int QUOTED_CHARS = 80;

    private Text() {}

    /** Escapes control characters, so that the text can neither forge a line nor steer a terminal. */
    public static String printable(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isISOControl(c) || Character.getType(c) == Character.FORMAT) {
                safe.append(String.format("\\u%04x", (int) c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }

    /** The text in quotes for an error message, printable and cut to a readable length. */
    public static String quote(String text) {
        return "'" + printable(text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text) + "'";
    }
}
