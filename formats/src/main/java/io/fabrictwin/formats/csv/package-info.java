/** Small tables that people keep by hand. */
@NullMarked
package io.fabrictwin.formats.csv;

import org.jspecify.annotations.NullMarked;
