/** The twin: frames in; state, incidents and predictions out. */
@NullMarked
package io.fabrictwin.twin;

import org.jspecify.annotations.NullMarked;
