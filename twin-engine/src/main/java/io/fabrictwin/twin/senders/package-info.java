/** What a leaf's own counters say of the traffic that it sends: its ports, its VOQs and its uplinks. */
@NullMarked
package io.fabrictwin.twin.senders;

import org.jspecify.annotations.NullMarked;
