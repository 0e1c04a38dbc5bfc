/** The connection to ClickHouse, and its binary formats. */
@NullMarked
package io.fabrictwin.analytics.store.client;

import org.jspecify.annotations.NullMarked;
