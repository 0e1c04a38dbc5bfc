/** Maintenance windows, and the incidents that they cover. */
@NullMarked
package io.fabrictwin.operations.maintenance;

import org.jspecify.annotations.NullMarked;
