/** Decodes gNMI notifications, and other tools' events, into a target's state. */
@NullMarked
package io.fabrictwin.collectors.gnmi.decode;

import org.jspecify.annotations.NullMarked;
