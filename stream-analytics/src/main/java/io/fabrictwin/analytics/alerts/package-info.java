/** Tells Alertmanager and webhooks of each incident once, and of its end. */
@NullMarked
package io.fabrictwin.analytics.alerts;

import org.jspecify.annotations.NullMarked;
