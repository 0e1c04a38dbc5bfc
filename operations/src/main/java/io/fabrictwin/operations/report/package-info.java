/** Reports: of a night or a week, and of one incident. */
@NullMarked
package io.fabrictwin.operations.report;

import org.jspecify.annotations.NullMarked;
