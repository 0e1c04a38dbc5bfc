/** Pages that stand alone: they load nothing and run no script, and so can go on a ticket. */
@NullMarked
package io.fabrictwin.operations.page;

import org.jspecify.annotations.NullMarked;
