/** What the store holds of one run. */
@NullMarked
package io.fabrictwin.analytics.store.read;

import org.jspecify.annotations.NullMarked;
