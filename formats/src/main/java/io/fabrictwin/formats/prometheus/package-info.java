/** Prometheus' text format, which exporters serve. */
@NullMarked
package io.fabrictwin.formats.prometheus;

import org.jspecify.annotations.NullMarked;
