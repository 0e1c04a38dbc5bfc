/** Hosts as people write them down: lists of names, and the map of hosts to ports. */
@NullMarked
package io.fabrictwin.formats.hosts;

import org.jspecify.annotations.NullMarked;
