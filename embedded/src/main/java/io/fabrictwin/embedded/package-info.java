/** The data directory, in which a broker and ClickHouse are started. */
@NullMarked
package io.fabrictwin.embedded;

import org.jspecify.annotations.NullMarked;
