package io.fabrictwin.collectors.snmp;

import io.fabrictwin.collectors.session.Address;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.snmp4j.smi.OctetString;

/** The v3 engine IDs of a collector's agents, to find boxes that were given the same one. Thread-safe. */
final class EngineIds {
    private final Map<Address, OctetString> byAgent = new ConcurrentHashMap<>();

    /** Returns another agent that has the same ID. */
    Optional<Address> claim(Address agent, OctetString engineId) {
        byAgent.put(agent, engineId);
        return byAgent.entrySet().stream()
                .filter(other ->
                        other.getValue().equals(engineId) && !other.getKey().equals(agent))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    void release(Address agent) {
        byAgent.remove(agent);
    }
}
