/** gNMI profiles: which paths to ask a device for, and the rules that say what their values mean. */
@NullMarked
package io.fabrictwin.collectors.gnmi.profile;

import org.jspecify.annotations.NullMarked;
