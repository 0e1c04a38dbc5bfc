/** Saves what the store holds, or is about to hold, as a recording. */
@NullMarked
package io.fabrictwin.app.record;

import org.jspecify.annotations.NullMarked;
