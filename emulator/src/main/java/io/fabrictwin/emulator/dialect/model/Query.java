package io.fabrictwin.emulator.dialect.model;

import io.fabrictwin.gnmi.wire.Encoding;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.PathElem;
import java.util.List;

/** One path of a request. */
public record Query(Path prefix, Path path, Encoding encoding, Query.Rpc rpc) {
    /** How it was asked for. Real servers answer each way differently. */
    public enum Rpc {
        GET,
        STREAM,
        /** A subscription in ONCE or POLL mode. */
        POLL
    }

    public List<PathElem> elems() {
        return Paths.join(prefix, path);
    }
}
