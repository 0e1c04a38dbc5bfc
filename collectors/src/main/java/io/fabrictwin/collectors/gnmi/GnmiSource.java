package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.session.Address;
import io.fabrictwin.collectors.session.ProbeResult;
import io.fabrictwin.collectors.session.SampleSink;
import io.fabrictwin.collectors.session.Session;
import io.fabrictwin.collectors.session.Source;

/** A target's gNMI server, and how to read it. */
public record GnmiSource(Address address, GnmiOptions options) implements Source {
    /** The one that gnmic assumes. */
    public static final int DEFAULT_PORT = 57_400;

    @Override
    public String protocol() {
        return "gnmi";
    }

    @Override
    public Session start(SampleSink sink) {
        GnmiSession session = new GnmiSession(this, sink);
        session.start();
        return session;
    }

    @Override
    public ProbeResult probe(String device) {
        return GnmiProbe.read(this, device);
    }
}
