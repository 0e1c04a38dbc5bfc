package io.fabrictwin.operations.parts;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.fabrictwin.operations.hosts.HostPort;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.wire.results.PortWindow;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A port with the host on it, which is null where none is known. */
public record PortRow(
        @JsonUnwrapped PortWindow window, @Nullable String host) {
    static List<PortRow> of(List<PortWindow> ports, HostPorts hosts) {
        return ports.stream()
                .map(port -> new PortRow(
                        port,
                        Optional.ofNullable(hosts.on(name(port)))
                                .map(HostPort::host)
                                .orElse(null)))
                .toList();
    }

    static String name(PortWindow port) {
        return new Endpoint(port.getDevice(), port.getPort()).toString();
    }
}
