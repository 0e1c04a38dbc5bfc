/** Serves a live fabric in real time: a gNMI server and an SNMP agent for each device. */
@NullMarked
package io.fabrictwin.emulator.serve;

import org.jspecify.annotations.NullMarked;
