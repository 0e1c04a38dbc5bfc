/** The sample table: telemetry as CSV, one value a row. */
@NullMarked
package io.fabrictwin.schemas.table;

import org.jspecify.annotations.NullMarked;
