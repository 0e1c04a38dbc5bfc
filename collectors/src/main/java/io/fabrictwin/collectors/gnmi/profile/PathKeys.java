package io.fabrictwin.collectors.gnmi.profile;

import org.jspecify.annotations.Nullable;

/** Where to find the keys that a path lacks. */
public interface PathKeys {
    PathKeys NONE = (element, key) -> null;

    @Nullable
    String find(String element, String key);
}
