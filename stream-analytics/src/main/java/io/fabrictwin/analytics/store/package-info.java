/** The ClickHouse store, with all of the product's SQL. */
@NullMarked
package io.fabrictwin.analytics.store;

import org.jspecify.annotations.NullMarked;
