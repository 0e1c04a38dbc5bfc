/** The recorded load on a changed fabric: what it costs, and whether it is safe. */
@NullMarked
package io.fabrictwin.twin.whatif;

import org.jspecify.annotations.NullMarked;
