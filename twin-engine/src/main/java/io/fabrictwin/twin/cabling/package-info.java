/** Holds the wiring that is seen against a cabling plan, and drafts a plan from it. */
@NullMarked
package io.fabrictwin.twin.cabling;

import org.jspecify.annotations.NullMarked;
