/** What a report reads: trends, changes and raw counters. */
@NullMarked
package io.fabrictwin.analytics.store.report;

import org.jspecify.annotations.NullMarked;
