/** Arrival times and ticks for files that carry only the devices' own stamps. */
@NullMarked
package io.fabrictwin.formats.timeline;

import org.jspecify.annotations.NullMarked;
