/** What the operator looks at in one window: a part with its neighbours, and the fabric as a grid. */
@NullMarked
package io.fabrictwin.operations.parts;

import org.jspecify.annotations.NullMarked;
