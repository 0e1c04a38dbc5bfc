/** Results as people and programs read them. */
@NullMarked
package io.fabrictwin.app.output;

import org.jspecify.annotations.NullMarked;
