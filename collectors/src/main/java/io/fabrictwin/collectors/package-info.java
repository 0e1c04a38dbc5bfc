/** Turns what devices and other tools say into canonical frames. */
@NullMarked
package io.fabrictwin.collectors;

import org.jspecify.annotations.NullMarked;
