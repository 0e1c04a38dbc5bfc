/** Answers as text for people, and as JSON. */
@NullMarked
package io.fabrictwin.operations.output;

import org.jspecify.annotations.NullMarked;
