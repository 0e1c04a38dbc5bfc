/** Acknowledging, annotating and closing incidents. */
@NullMarked
package io.fabrictwin.operations.actions;

import org.jspecify.annotations.NullMarked;
