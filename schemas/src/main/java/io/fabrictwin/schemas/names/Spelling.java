package io.fabrictwin.schemas.names;

import io.fabrictwin.schemas.input.Text;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A name taken apart for comparing. Two spellings can name one thing only if their stems are equal.
 *
 * @param stem a host's first label and its chip, or a port's numbers
 * @param qualifier what may be left out or shortened: a host's domain, or the word before a port's numbers
 */
public record Spelling(String stem, String qualifier) {
    private static final Pattern MAC = Pattern.compile(
            "(?:0x)?\\p{XDigit}{12}|\\p{XDigit}{2}([:\\- ])(?:\\p{XDigit}{2}\\1){4}\\p{XDigit}{2}|\\p{XDigit}{4}([.-])\\p{XDigit}{4}\\2\\p{XDigit}{4}");
    private static final Pattern IP_ADDRESS = Pattern.compile("[\\d.]+(:\\d+)?");
    private static final Pattern WORD_AND_NUMBERS = Pattern.compile("(.*[a-z])[-_ ]?(\\d[\\d/:.]*)");
    private static final Pattern PUNCTUATION = Pattern.compile("[-_ ]");

    /** Letter case does not count, and Telegraf writes {@code _} for {@code -}. */
    public static Spelling ofDevice(String name) {
        String plain = plain(name).replace('_', '-');
        int slash = plain.indexOf('/');
        String host = slash < 0 ? plain : plain.substring(0, slash);
        int dot = IP_ADDRESS.matcher(host).matches() ? -1 : host.indexOf('.');
        String domain = dot < 0 ? "" : host.substring(dot) + (host.endsWith(".") ? "" : ".");
        return new Spelling(
                (dot < 0 ? host : host.substring(0, dot)) + plain.substring(host.length()),
                domain.equals(".") ? "" : domain);
    }

    /** Junos may name a port by its unit 0. */
    public static Spelling ofPort(String name) {
        String plain = plain(name);
        Matcher parts = WORD_AND_NUMBERS.matcher(plain.endsWith(".0") ? plain.substring(0, plain.length() - 2) : plain);
        return !isMac(name) && parts.matches()
                ? new Spelling(
                        parts.group(2), PUNCTUATION.matcher(parts.group(1)).replaceAll(""))
                : new Spelling(plain, "");
    }

    public static boolean isMac(String name) {
        return MAC.matcher(name.strip().toLowerCase(Locale.ROOT)).matches();
    }

    /** Whether it reads as a port's name, rather than as an address, an index or a description. */
    public static boolean isPortName(String name) {
        Spelling spelling = ofPort(name);
        return !spelling.qualifier.isEmpty()
                && spelling.qualifier.chars().allMatch(Character::isLetterOrDigit)
                && !name.strip().matches(".* \\D.*");
    }

    /**
     * Whether it is an address, an index or a description, in a fabric whose ports are named like the other. Where
     * they are named by numbers, a number is a name.
     */
    public static boolean isIdentifier(String text, String portName) {
        return isMac(text) || (isPortName(portName) && !isPortName(text));
    }

    /** Whether one domain is the start of the other, as no domain is of any. */
    boolean mayBeSameHost(Spelling other) {
        return qualifier.startsWith(other.qualifier) || other.qualifier.startsWith(qualifier);
    }

    /** Whether one word is short for the other: {@code Eth} for {@code Ethernet}, {@code FH} for {@code FourHundredGigE}. */
    boolean mayBeSamePort(Spelling other) {
        return isShortFor(qualifier, other.qualifier) || isShortFor(other.qualifier, qualifier);
    }

    private static boolean isShortFor(String brief, String whole) {
        int found = 0;
        for (int i = 0; i < whole.length() && found < brief.length(); i++) {
            found += whole.charAt(i) == brief.charAt(found) ? 1 : 0;
        }
        return !brief.isEmpty() && found == brief.length() && brief.charAt(0) == whole.charAt(0);
    }

    /** A draft spells control characters out, and must still match. */
    private static String plain(String name) {
        String lower = Text.printable(name.strip()).toLowerCase(Locale.ROOT);
        return isMac(lower) ? lower.replaceAll("^0x|\\P{XDigit}", "") : lower;
    }
}
