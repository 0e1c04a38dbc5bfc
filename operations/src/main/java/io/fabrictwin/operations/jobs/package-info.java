/** Joins the scheduler's jobs with the fabric's incidents and queues. */
@NullMarked
package io.fabrictwin.operations.jobs;

import org.jspecify.annotations.NullMarked;
