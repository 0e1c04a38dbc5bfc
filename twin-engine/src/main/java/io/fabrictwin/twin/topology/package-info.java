/** The learned wiring, and the capacity that is left of it. */
@NullMarked
package io.fabrictwin.twin.topology;

import org.jspecify.annotations.NullMarked;
