/** What the protocols have in common: a session's output, its counts, its back-off and its profiles. */
@NullMarked
package io.fabrictwin.collectors.session;

import org.jspecify.annotations.NullMarked;
