/** The dialect of SONiC, which serves Redis tables. */
@NullMarked
package io.fabrictwin.emulator.dialect.sonic;

import org.jspecify.annotations.NullMarked;
