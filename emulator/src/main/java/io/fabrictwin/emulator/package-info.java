/** A fabric to watch, and the ground truth that the twin is scored against. */
@NullMarked
package io.fabrictwin.emulator;

import org.jspecify.annotations.NullMarked;
