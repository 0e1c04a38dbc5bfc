/** Tells when two spellings name the same device or port. */
@NullMarked
package io.fabrictwin.schemas.names;

import org.jspecify.annotations.NullMarked;
