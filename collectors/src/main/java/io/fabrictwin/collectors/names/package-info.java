/** Finds the device that another device means by a name. */
@NullMarked
package io.fabrictwin.collectors.names;

import org.jspecify.annotations.NullMarked;
