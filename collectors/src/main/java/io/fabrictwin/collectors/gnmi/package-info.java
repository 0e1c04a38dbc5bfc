/** The gNMI client: it connects, subscribes, and reconnects for ever. */
@NullMarked
package io.fabrictwin.collectors.gnmi;

import org.jspecify.annotations.NullMarked;
