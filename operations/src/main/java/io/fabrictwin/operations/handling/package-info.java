/** What still holds of the things that people did about incidents. */
@NullMarked
package io.fabrictwin.operations.handling;

import org.jspecify.annotations.NullMarked;
