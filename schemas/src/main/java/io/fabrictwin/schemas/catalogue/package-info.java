/** The kinds of things that are measured, and their metrics. */
@NullMarked
package io.fabrictwin.schemas.catalogue;

import org.jspecify.annotations.NullMarked;
