/** The health of each end of a link, and of each port. */
@NullMarked
package io.fabrictwin.twin.links;

import org.jspecify.annotations.NullMarked;
