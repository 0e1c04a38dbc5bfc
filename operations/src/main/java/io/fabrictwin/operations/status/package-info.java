/** What the store says of a fabric at one moment, and how far that can be trusted. */
@NullMarked
package io.fabrictwin.operations.status;

import org.jspecify.annotations.NullMarked;
