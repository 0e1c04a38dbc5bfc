/** What every reader of the twin's results must compute in the same way. */
@NullMarked
package io.fabrictwin.schemas.results;

import org.jspecify.annotations.NullMarked;
