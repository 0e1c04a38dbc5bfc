package io.fabrictwin.schemas.catalogue;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of an optic, which is that of its port or link, or of one of its lanes, written {@code port|lane}. A bin of an
 * FEC histogram is written the same way.
 *
 * @param number as the box numbers its lanes; {@link #WHOLE} for the optic itself
 */
public record LaneName(String port, int number) {
    public static final int WHOLE = -1;

    private static final Pattern NUMBERED = Pattern.compile("(.+)\\|(\\d{1,3})");

    public static LaneName parse(String text) {
        Matcher numbered = NUMBERED.matcher(text);
        return numbered.matches()
                ? new LaneName(numbered.group(1), Integer.parseInt(numbered.group(2)))
                : new LaneName(text, WHOLE);
    }

    @Override
    public String toString() {
        return number == WHOLE ? port : port + '|' + number;
    }
}
