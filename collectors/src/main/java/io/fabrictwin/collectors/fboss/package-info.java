/** Reads the JSON that FBOSS's command line prints, from a command or from a file. */
@NullMarked
package io.fabrictwin.collectors.fboss;

import org.jspecify.annotations.NullMarked;
