package io.fabrictwin.emulator.serve;

import io.fabrictwin.schemas.catalogue.Role;

/** Where a device listens, each as {@code host:port}. */
public record ServedDevice(String name, Role role, String gnmi, String snmp) {}
