/** What a dialect offers its server, and the parts that all dialects are built from. */
@NullMarked
package io.fabrictwin.emulator.dialect.model;

import org.jspecify.annotations.NullMarked;
