/** Fluid models of the bursts that reach one port, and their fit to watermarks and depth samples. */
@NullMarked
package io.fabrictwin.twin.bursts;

import org.jspecify.annotations.NullMarked;
