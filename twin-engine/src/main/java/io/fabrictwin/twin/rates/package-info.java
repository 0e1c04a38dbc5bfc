/** One device's readings, turned into deltas, rates and levels. */
@NullMarked
package io.fabrictwin.twin.rates;

import org.jspecify.annotations.NullMarked;
