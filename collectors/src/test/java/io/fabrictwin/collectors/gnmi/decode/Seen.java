package io.fabrictwin.collectors.gnmi.decode;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Keeps what a mapper or a collector sends, and lays it out for assertions. Thread-safe. */
public final class Seen implements Consumer<Telemetry> {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final List<Telemetry> records = new ArrayList<>();

    /** One value. Its key is such as {@code box port eth0 in_bytes}. */
    public record Value(String key, long timeNs, String text) {}

    public static Seen of(List<Frame> frames) {
        Seen seen = new Seen();
        frames.forEach(seen);
        return seen;
    }

    public static void await(BooleanSupplier condition) throws InterruptedException {
        long deadlineNs = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime()).as("the condition holds in time").isLessThan(deadlineNs);
            Thread.sleep(10);
        }
    }

    @Override
    public synchronized void accept(Telemetry record) {
        records.add(record);
    }

    public boolean offer(Telemetry record) {
        accept(record);
        return true;
    }

    public synchronized <T> List<T> all(Class<T> type) {
        return records.stream().filter(type::isInstance).map(type::cast).toList();
    }

    public List<Value> values() {
        List<Value> values = new ArrayList<>();
        for (Frame frame : all(Frame.class)) {
            for (Readings table : frame.tables()) {
                for (int row = 0; row < table.rows(); row++) {
                    for (Metric metric : Metric.ALL) {
                        if (table.has(row, metric)) {
                            String key = String.join(
                                    " ", frame.device(), table.kind().label(), table.name(row), metric.label());
                            values.add(new Value(key.replace("  ", " "), table.timeNs(row), table.format(row, metric)));
                        }
                    }
                }
            }
        }
        return values;
    }

    public List<Value> series(String key) {
        return values().stream().filter(value -> value.key().equals(key)).toList();
    }

    public Map<String, String> latest() {
        return values().stream()
                .collect(Collectors.toMap(Value::key, Value::text, (old, later) -> later, TreeMap::new));
    }

    public List<String> gone() {
        return all(Frame.class).stream()
                .flatMap(frame -> frame.tables().stream())
                .flatMap(table -> table.gone().stream())
                .toList();
    }

    /** Waits for a status that the test takes, and returns the first. */
    public TargetStatus awaitStatus(Predicate<TargetStatus> test) throws InterruptedException {
        try {
            await(() -> all(TargetStatus.class).stream().anyMatch(test));
        } catch (AssertionError e) {
            List<TargetStatus> all = all(TargetStatus.class);
            throw new AssertionError("no such status; the last was " + all.get(all.size() - 1), e);
        }
        return all(TargetStatus.class).stream().filter(test).findFirst().orElseThrow();
    }
}
