package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A served {@code small} whose clock stands still until a test moves it. */
final class SteppedFabric implements AutoCloseable {
    static final int FIRST_ELEMENT = 8;

    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private final AtomicLong seconds = new AtomicLong();
    private final List<Client> clients = new ArrayList<>();
    private final ServedFabric served;

    SteppedFabric(Dialect dialect, String faults) {
        String yaml = """
                fabric: small
                jobs: [{workload: permutation, size: 24MB, compute: 3ms}]
                faults: [%s]
                """.formatted(faults);
        served = ServedFabric.start(
                ScenarioFile.parse("test", yaml),
                ServeOptions.LOOPBACK.speaking(dialect),
                () -> START.plusSeconds(seconds.get()));
        served.beginScript();
    }

    void moveTo(long second) {
        seconds.set(second);
    }

    ServedDevice device(int index) {
        return served.devices().get(index);
    }

    Client client(int device) {
        clients.add(new Client(device(device)));
        return clients.get(clients.size() - 1);
    }

    @Override
    public void close() {
        clients.forEach(Client::close);
        served.close();
    }
}
