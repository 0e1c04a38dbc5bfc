/** Hosts' metrics from exporters, from a Prometheus server, and from saved answers of either. */
@NullMarked
package io.fabrictwin.collectors.prometheus;

import org.jspecify.annotations.NullMarked;
