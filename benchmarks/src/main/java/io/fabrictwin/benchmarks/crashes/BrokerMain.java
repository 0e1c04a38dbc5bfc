package io.fabrictwin.benchmarks.crashes;

import io.fabrictwin.embedded.broker.EmbeddedBroker;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;

/** A broker as a process of its own, given its directory and port. It ends with its standard input. */
public final class BrokerMain {
    static final String READY = "the broker is ready";

    private BrokerMain() {}

    public static void main(String[] args) throws IOException {
        try (EmbeddedBroker unused = EmbeddedBroker.start(Path.of(args[0]), Integer.parseInt(args[1]), Map.of())) {
            System.out.println(READY);
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }
}
