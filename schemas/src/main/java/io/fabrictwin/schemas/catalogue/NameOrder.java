package io.fabrictwin.schemas.catalogue;

/** Orders names as people do: {@code ncp-9} before {@code ncp-10}. */
public final class NameOrder {
    private NameOrder() {}

    public static int compare(String a, String b) {
        int i = 0;
        int j = 0;
        while (i < a.length() && j < b.length()) {
            int digitsA = digitsAt(a, i);
            int digitsB = digitsAt(b, j);
            if (digitsA > 0 && digitsB > 0 && digitsA != digitsB) {
                return digitsA - digitsB;
            }
            if (a.charAt(i) != b.charAt(j)) {
                return a.charAt(i) - b.charAt(j);
            }
            i++;
            j++;
        }
        return a.length() - b.length();
    }

    private static int digitsAt(String text, int start) {
        int end = start;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end - start;
    }
}
