/** From waits in queues to distributions of latency, and the limits that physics sets on them. */
@NullMarked
package io.fabrictwin.twin.latency;

import org.jspecify.annotations.NullMarked;
