/** Tells Alertmanager and webhooks of each incident once, and of its end. */
@NullMarked
package io.fabrictwin.operations.alerts;

import org.jspecify.annotations.NullMarked;
