/** The web console, the JSON API under it, and the routes that orchestrators ask. */
@NullMarked
package io.fabrictwin.app.console;

import org.jspecify.annotations.NullMarked;
