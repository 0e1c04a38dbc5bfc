/** Opens recordings of any format, and merges them by time. */
@NullMarked
package io.fabrictwin.collectors.files;

import org.jspecify.annotations.NullMarked;
