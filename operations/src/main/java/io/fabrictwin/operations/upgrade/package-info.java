/** The gate between two waves of an upgrade. */
@NullMarked
package io.fabrictwin.operations.upgrade;

import org.jspecify.annotations.NullMarked;
