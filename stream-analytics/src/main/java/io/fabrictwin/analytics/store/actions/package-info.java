/** What people did: their actions on incidents, and their maintenance windows. */
@NullMarked
package io.fabrictwin.analytics.store.actions;

import org.jspecify.annotations.NullMarked;
