package io.fabrictwin.collectors.snmp;

import static org.assertj.core.api.Assertions.fail;

import io.fabrictwin.collectors.runtime.Collector;
import io.fabrictwin.collectors.runtime.CollectorSettings;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A running collector, and all that it has sent. */
final class Watched implements AutoCloseable {
    final List<Telemetry> sent = new CopyOnWriteArrayList<>();
    private final Collector collector;

    Watched(String config) {
        collector = new Collector(CollectorSettings.read(YamlFile.parse("test", config)), sent::add);
        collector.start();
    }

    List<Frame> frames(String device) {
        return all(Frame.class).stream()
                .filter(frame -> frame.device().equals(device))
                .toList();
    }

    List<TargetStatus> statuses() {
        return all(TargetStatus.class);
    }

    void await(String what, BooleanSupplier condition) throws InterruptedException {
        long deadlineNs = System.nanoTime() + TimeUnit.SECONDS.toNanos(90);
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() > deadlineNs) {
                fail("never saw " + what + "; errors: "
                        + statuses().stream()
                                .map(TargetStatus::lastError)
                                .distinct()
                                .toList());
            }
            Thread.sleep(20);
        }
    }

    void awaitError(String part) throws InterruptedException {
        await(
                part,
                () -> statuses().stream().anyMatch(status -> status.lastError().contains(part)));
    }

    static int freePort() throws IOException {
        try (DatagramSocket free = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }

    private <T> List<T> all(Class<T> type) {
        return sent.stream().filter(type::isInstance).map(type::cast).toList();
    }

    @Override
    public void close() {
        collector.close();
    }
}
