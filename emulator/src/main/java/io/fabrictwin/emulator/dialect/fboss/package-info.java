/** What FBOSS's command line prints of a box. */
@NullMarked
package io.fabrictwin.emulator.dialect.fboss;

import org.jspecify.annotations.NullMarked;
