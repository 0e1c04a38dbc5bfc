/** gNMI profiles, and the mapping of paths and values to the catalogue's frames. */
@NullMarked
package io.fabrictwin.collectors.mapping;

import org.jspecify.annotations.NullMarked;
