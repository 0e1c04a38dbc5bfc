package io.fabrictwin.schemas.input;

import java.util.HexFormat;

/** Makes text from users and devices safe to print. */
public final class Text {
    private static final int QUOTED_CHARS = 80;

    private Text() {}

    /** Escapes control characters, so that the text can neither forge a line nor steer a terminal. */
    public static String printable(String text) {
        return escape(text, "");
    }

    /** As {@link #printable}, for output whose tabs and line feeds are its own. In JSON the escapes are valid. */
    public static String printableLines(String text) {
        return escape(text, "\t\n");
    }

    /** The text in quotes for an error message, printable and cut to a readable length. */
    public static String quote(String text) {
        return "'" + printable(text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text) + "'";
    }

    private static String escape(String text, String kept) {
        StringBuilder safe = null;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if ((Character.isISOControl(c) || Character.getType(c) == Character.FORMAT) && kept.indexOf(c) < 0) {
                safe = safe != null ? safe : new StringBuilder().append(text, 0, i);
                safe.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else if (safe != null) {
                safe.append(c);
            }
        }
        return safe == null ? text : safe.toString();
    }
}
