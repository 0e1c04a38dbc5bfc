/** Which host is on which port, and what its NIC counts. */
@NullMarked
package io.fabrictwin.operations.hosts;

import org.jspecify.annotations.NullMarked;
