/** Runs the shipped dashboards' queries as Grafana's ClickHouse plugin would. */
@NullMarked
package io.fabrictwin.benchmarks.grafana;

import org.jspecify.annotations.NullMarked;
