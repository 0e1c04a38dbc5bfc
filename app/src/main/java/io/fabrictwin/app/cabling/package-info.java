/** The answer to: is it cabled as designed? */
@NullMarked
package io.fabrictwin.app.cabling;

import org.jspecify.annotations.NullMarked;
