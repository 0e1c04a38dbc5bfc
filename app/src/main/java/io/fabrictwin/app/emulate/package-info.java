/** What the command 'emulate' prints and writes. */
@NullMarked
package io.fabrictwin.app.emulate;

import org.jspecify.annotations.NullMarked;
