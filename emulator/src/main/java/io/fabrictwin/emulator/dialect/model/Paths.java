package io.fabrictwin.emulator.dialect.model;

import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.PathElem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** Builds gNMI paths. */
public final class Paths {
    private Paths() {}

    /** Fills a template such as {@code links/link[name]/state} with the keys' values, in order. */
    public static List<PathElem> of(String template, String... keyValues) {
        Iterator<String> values = Arrays.asList(keyValues).iterator();
        List<PathElem> elems = new ArrayList<>();
        for (String step : template.split("/", -1)) {
            String[] words = step.replace("]", "").split("\\[", -1);
            PathElem.Builder elem = PathElem.newBuilder().setName(words[0]);
            for (int key = 1; key < words.length; key++) {
                elem.putKey(words[key], values.next());
            }
            elems.add(elem.build());
        }
        return elems;
    }

    public static List<PathElem> join(Path prefix, Path path) {
        List<PathElem> elems = new ArrayList<>(prefix.getElemList());
        elems.addAll(path.getElemList());
        return elems;
    }
}
