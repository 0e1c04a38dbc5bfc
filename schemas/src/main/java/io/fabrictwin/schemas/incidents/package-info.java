/** What each kind of incident is called, how grave it is, and what to do about it. */
@NullMarked
package io.fabrictwin.schemas.incidents;

import org.jspecify.annotations.NullMarked;
