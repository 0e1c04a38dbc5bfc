package io.fabrictwin.twin;

import java.util.HashMap;
import java.util.Map;

/** A stage's store in memory, which counts what is written to it. */
final class MapStore implements Stage.Store {
    final Map<String, byte[]> values = new HashMap<>();
    long bytesPut;

    @Override
    public byte[] get(String key) {
        return values.get(key);
    }

    @Override
    public void put(String key, byte[] value) {
        bytesPut += value.length;
        values.put(key, value);
    }

    @Override
    public void delete(String key) {
        values.remove(key);
    }
}
