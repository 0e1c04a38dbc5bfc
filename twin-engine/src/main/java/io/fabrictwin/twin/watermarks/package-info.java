/** Watermarks that come less often than the counters: the time that each covers, how long it holds, and what it means for waits. */
@NullMarked
package io.fabrictwin.twin.watermarks;

import org.jspecify.annotations.NullMarked;
