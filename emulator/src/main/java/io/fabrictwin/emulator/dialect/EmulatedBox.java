package io.fabrictwin.emulator.dialect;

import io.fabrictwin.emulator.dialect.model.Box;
import io.fabrictwin.emulator.dialect.model.GnmiModel;

/** One box's gNMI server and SNMP agent. Each keeps state, and is for one thread. */
public record EmulatedBox(Box box, GnmiModel gnmi, BoxMib mib) {}
