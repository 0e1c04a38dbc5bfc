package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.dialect.Layout;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A served fabric whose clock stands still until a test moves it. */
final class SteppedFabric implements AutoCloseable {
    static final int FIRST_ELEMENT = 8;

    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private final AtomicLong seconds = new AtomicLong();
    private final List<Client> clients = new ArrayList<>();
    private final ServedFabric served;

    SteppedFabric(Dialect dialect, String faults) {
        this(dialect, dialect.usualLayout(), "small", faults);
    }

    SteppedFabric(Dialect dialect, Layout layout, String fabric, String faults) {
        String yaml = """
                fabric: %s
                jobs: [{workload: permutation, size: 24MB, compute: 3ms}]
                faults: [%s]
                """.formatted(fabric, faults);
        served = ServedFabric.start(
                ScenarioFile.parse("test", yaml),
                ServeOptions.loopback(dialect, layout),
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
