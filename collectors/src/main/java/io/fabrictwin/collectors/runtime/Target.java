package io.fabrictwin.collectors.runtime;

import io.fabrictwin.collectors.session.Source;
import java.util.List;

/** A box to collect from, by one protocol or by several. */
public record Target(String name, List<Source> sources) {

    public Target {
        sources = List.copyOf(sources);
    }
}
