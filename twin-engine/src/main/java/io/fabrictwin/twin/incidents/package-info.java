/** What is wrong with the fabric: one incident for each fault. */
@NullMarked
package io.fabrictwin.twin.incidents;

import org.jspecify.annotations.NullMarked;
