/** Forecasts the next windows, and scores each forecast when its window has come. */
@NullMarked
package io.fabrictwin.twin.forecast;

import org.jspecify.annotations.NullMarked;
