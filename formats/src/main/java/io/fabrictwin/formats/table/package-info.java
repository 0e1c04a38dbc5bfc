/** The sample table: telemetry as CSV, one value a row. */
@NullMarked
package io.fabrictwin.formats.table;

import org.jspecify.annotations.NullMarked;
