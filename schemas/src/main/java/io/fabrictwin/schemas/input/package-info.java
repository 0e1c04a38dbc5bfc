/** Reading what users write, and telling them clearly what is wrong with it. */
@NullMarked
package io.fabrictwin.schemas.input;

import org.jspecify.annotations.NullMarked;
