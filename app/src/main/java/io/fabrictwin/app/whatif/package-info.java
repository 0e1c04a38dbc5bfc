/** What-if answers, as people read them. */
@NullMarked
package io.fabrictwin.app.whatif;

import org.jspecify.annotations.NullMarked;
