/** What really happened in a simulated run, to judge the twin by. */
@NullMarked
package io.fabrictwin.emulator.truth;

import org.jspecify.annotations.NullMarked;
