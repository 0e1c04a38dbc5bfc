/** The description of a fabric: its wiring, transport and hardware figures. */
@NullMarked
package io.fabrictwin.schemas.fabric;

import org.jspecify.annotations.NullMarked;
