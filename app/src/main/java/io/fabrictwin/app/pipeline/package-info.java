/** The wiring of a running pipeline, and imports through it. */
@NullMarked
package io.fabrictwin.app.pipeline;

import org.jspecify.annotations.NullMarked;
