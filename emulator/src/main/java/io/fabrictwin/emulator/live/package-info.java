/** The live engine: a flow-level fabric with scripted faults, cheap enough to run for days. */
@NullMarked
package io.fabrictwin.emulator.live;

import org.jspecify.annotations.NullMarked;
