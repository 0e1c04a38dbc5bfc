package io.fabrictwin.app.broker;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** One real broker for all the tests of a JVM. Each test works under a topic prefix of its own. */
public final class SharedKafka {
    private static final EmbeddedBroker BROKER = start();

    private SharedKafka() {}

    public static String address() {
        return BROKER.address();
    }

    private static EmbeddedBroker start() {
        try {
            Path folder = Files.createTempDirectory("fabric-twin-test");
            EmbeddedBroker broker = EmbeddedBroker.start(folder);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                broker.close();
                delete(folder);
            }));
            return broker;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void delete(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
