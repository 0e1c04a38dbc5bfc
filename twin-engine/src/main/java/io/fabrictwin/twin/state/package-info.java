/** The binary form of saved state and of what the stages send each other. */
@NullMarked
package io.fabrictwin.twin.state;

import org.jspecify.annotations.NullMarked;
