/** The tables and views, most of which follow from the catalogue and the result messages. */
@NullMarked
package io.fabrictwin.analytics.store.schema;

import org.jspecify.annotations.NullMarked;
