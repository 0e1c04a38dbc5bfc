package io.fabrictwin.emulator.serve;

import io.fabrictwin.schemas.catalogue.Role;

/** The box that a device is in, and where that listens: gNMI and SNMP as {@code host:port}, or for FBOSS a URL. The others are empty. */
public record ServedDevice(String name, Role role, String box, String gnmi, String snmp, String url) {}
