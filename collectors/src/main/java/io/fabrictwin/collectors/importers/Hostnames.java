package io.fabrictwin.collectors.importers;

import io.fabrictwin.gnmi.wire.TypedValue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds OpenConfig's {@code /system/state/hostname}, as a leaf or inside a subtree. */
final class Hostnames {
    private static final String MODULE = "(?:[\\w-]{1,64}:)?";
    private static final Pattern LEAF = Pattern.compile("[/:]system/+" + MODULE + "state/+" + MODULE + "hostname/*$");
    private static final Pattern SUBTREE = Pattern.compile("[/:]system(?:/+" + MODULE + "state)?/*$");
    private static final Pattern MEMBER = Pattern.compile("\"" + MODULE + "hostname\"\\s*:\\s*\"([\\w.-]{1,253})\"");

    private Hostnames() {}

    /** Empty where the value at this path does not hold it. */
    static String in(String path, TypedValue value) {
        String json = (value.hasJsonVal() ? value.getJsonVal() : value.getJsonIetfVal()).toStringUtf8();
        if (LEAF.matcher(path).find()) {
            return value.getStringVal() + json.replace("\"", "");
        }
        Matcher member = MEMBER.matcher(json);
        return SUBTREE.matcher(path).find() && member.find() ? member.group(1) : "";
    }
}
