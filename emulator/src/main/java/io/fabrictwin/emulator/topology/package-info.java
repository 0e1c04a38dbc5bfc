/** The emulated fabric's wiring: the presets, and an index of devices, ports and links. */
@NullMarked
package io.fabrictwin.emulator.topology;

import org.jspecify.annotations.NullMarked;
