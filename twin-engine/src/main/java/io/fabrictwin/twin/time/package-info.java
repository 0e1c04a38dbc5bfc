/** Windows, and the rules that close them. */
@NullMarked
package io.fabrictwin.twin.time;

import org.jspecify.annotations.NullMarked;
