package io.fabrictwin.emulator.topology;

import io.fabrictwin.schemas.catalogue.Kind;

/**
 * Something that can fail.
 *
 * @param kind a device, a host, a port, or one end of a link
 * @param index the device, host, port or end in its {@link Topology}
 * @param name {@code device} or {@code device|name}
 */
public record Part(Kind kind, int index, String name) {}
