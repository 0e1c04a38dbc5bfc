package io.fabrictwin.collectors.gnmi.profile;

import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.PathElem;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** gNMI paths as text: {@code origin:/element[key=value]/leaf}, with a backslash to escape. */
public final class GnmiPaths {
    private GnmiPaths() {}

    /**
     * Reads any text. Within a key's value, a bracket that is not escaped ends the value only where an element or a key
     * can follow, since some tools print keys as they are.
     */
    public static Path parse(String text) {
        Path.Builder path = Path.newBuilder();
        int at = 0;
        int start = text.startsWith("/") ? 1 : 0;
        int originEnd = text.indexOf(":/", start);
        if (originEnd > 0 && text.substring(start, originEnd).matches("[\\w.-]+")) {
            path.setOrigin(text.substring(start, originEnd));
            at = originEnd + 1;
        }
        while (at < text.length()) {
            PathElem.Builder element = PathElem.newBuilder();
            at = readElement(text, at, element);
            if (!element.getName().isEmpty() || element.getKeyCount() > 0) {
                path.addElem(element);
            }
        }
        return path.build();
    }

    /** The inverse of {@link #parse}. */
    public static String format(Path path) {
        StringBuilder text = new StringBuilder(path.getOrigin().isEmpty() ? "" : path.getOrigin() + ":");
        for (PathElem element : path.getElemList()) {
            text.append('/').append(escape(element.getName(), "[/\\[\\\\]|:$"));
            new TreeMap<>(element.getKeyMap())
                    .forEach((key, value) -> text.append('[')
                            .append(escape(key, "[=\\]\\\\]"))
                            .append('=')
                            .append(escape(value, "[\\]\\\\]"))
                            .append(']'));
        }
        return path.getElemCount() == 0 ? text + "/" : text.toString();
    }

    /** A prefix and a path as one list. The keys of an element without a name go to the element before it. */
    public static List<PathElem> join(Path prefix, Path path) {
        List<PathElem> joined = new ArrayList<>();
        for (Path part : List.of(prefix, path)) {
            for (PathElem element : elements(part)) {
                if (!withoutModule(element.getName()).isEmpty()) {
                    joined.add(element);
                } else if (!joined.isEmpty()) {
                    PathElem before = joined.remove(joined.size() - 1);
                    joined.add(before.toBuilder().putAllKey(element.getKeyMap()).build());
                }
            }
        }
        return joined;
    }

    /** Such as {@code /interfaces/interface/state}. */
    public static String withoutKeys(List<PathElem> elements) {
        return elements.stream().map(PathElem::getName).collect(Collectors.joining("/", "/", ""));
    }

    public static String withoutModule(String name) {
        return name.substring(name.lastIndexOf(':') + 1);
    }

    /** A key's or a leaf's name, whichever module it names and whether or not a tool made its dashes underscores. */
    public static String plain(String name) {
        return withoutModule(name).replace('_', '-');
    }

    private static List<PathElem> elements(Path path) {
        if (path.getElemCount() > 0 || path.getElementCount() == 0) {
            return path.getElemList();
        }
        return parse(String.join("/", path.getElementList())).getElemList();
    }

    private static int readElement(String text, int from, PathElem.Builder element) {
        StringBuilder name = new StringBuilder();
        int at = readUntil(text, from, "/[", name);
        element.setName(name.toString());
        while (at < text.length() && text.charAt(at) == '[') {
            StringBuilder key = new StringBuilder();
            StringBuilder value = new StringBuilder();
            at = readUntil(text, at + 1, "=]", key);
            if (at < text.length() && text.charAt(at) == '=') {
                at = readUntil(text, at + 1, "]", value);
                while (at + 1 < text.length() && "/[".indexOf(text.charAt(at + 1)) < 0) {
                    at = readUntil(text, at + 1, "]", value.append(']'));
                }
            }
            element.putKey(key.toString(), value.toString());
            at++;
        }
        return at < text.length() && text.charAt(at) == '/' ? at + 1 : at;
    }

    private static int readUntil(String text, int from, String stops, StringBuilder read) {
        int at = from;
        for (; at < text.length() && stops.indexOf(text.charAt(at)) < 0; at++) {
            if (text.charAt(at) == '\\' && at + 1 < text.length()) {
                at++;
            }
            read.append(text.charAt(at));
        }
        return at;
    }

    private static String escape(String text, String special) {
        return text.replaceAll(special, "\\\\$0");
    }
}
