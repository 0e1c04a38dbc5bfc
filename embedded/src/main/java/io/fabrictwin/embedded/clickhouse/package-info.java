/** A ClickHouse server in a child process. */
@NullMarked
package io.fabrictwin.embedded.clickhouse;

import org.jspecify.annotations.NullMarked;
