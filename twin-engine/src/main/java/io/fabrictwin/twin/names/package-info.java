/** Gives each device and link one name, however its neighbours spell it. */
@NullMarked
package io.fabrictwin.twin.names;

import org.jspecify.annotations.NullMarked;
