package io.fabrictwin.analytics.streams;

import io.fabrictwin.analytics.kafka.Flow;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.twin.Stage;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** One flow's share of a task's state store. A key is {@code fabric/run/attempt/} and then the user's own. */
final class FlowStore implements Stage.Store {
    private final KeyValueStore<String, byte[]> store;
    private final String prefix;

    FlowStore(KeyValueStore<String, byte[]> store, Flow flow) {
        this(store, flow.scope().fabric() + "/" + flow.scope().run() + "/" + flow.attempt() + "/");
    }

    private FlowStore(KeyValueStore<String, byte[]> store, String prefix) {
        this.store = store;
        this.prefix = prefix;
    }

    static Set<Flow> flowsIn(KeyValueStore<String, byte[]> store) {
        Set<Flow> flows = new LinkedHashSet<>();
        try (KeyValueIterator<String, byte[]> all = store.all()) {
            all.forEachRemaining(entry -> {
                String[] parts = entry.key.split("/", 4);
                flows.add(new Flow(new Scope(parts[0], parts[1]), parts[2]));
            });
        }
        return flows;
    }

    FlowStore folder(String name) {
        return new FlowStore(store, prefix + name + "/");
    }

    @Override
    public byte @Nullable [] get(String key) {
        return store.get(prefix + key);
    }

    @Override
    public void put(String key, byte[] value) {
        store.put(prefix + key, value);
    }

    @Override
    public void delete(String key) {
        store.delete(prefix + key);
    }

    List<String> keys() {
        List<String> keys = new ArrayList<>();
        try (KeyValueIterator<String, byte[]> found = store.prefixScan(prefix, new StringSerializer())) {
            found.forEachRemaining(entry -> keys.add(entry.key.substring(prefix.length())));
        }
        return keys;
    }

    void clear() {
        keys().forEach(this::delete);
    }
}
