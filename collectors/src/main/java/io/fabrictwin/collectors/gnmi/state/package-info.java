/** The latest values of one gNMI target, and the frames that the rules make of them. */
@NullMarked
package io.fabrictwin.collectors.gnmi.state;

import org.jspecify.annotations.NullMarked;
