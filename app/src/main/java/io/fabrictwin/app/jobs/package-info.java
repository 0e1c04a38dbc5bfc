/** Joins the scheduler's jobs with the fabric's incidents and queues. */
@NullMarked
package io.fabrictwin.app.jobs;

import org.jspecify.annotations.NullMarked;
