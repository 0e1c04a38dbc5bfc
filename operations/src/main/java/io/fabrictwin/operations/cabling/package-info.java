/** The answer to: is it cabled as designed? */
@NullMarked
package io.fabrictwin.operations.cabling;

import org.jspecify.annotations.NullMarked;
