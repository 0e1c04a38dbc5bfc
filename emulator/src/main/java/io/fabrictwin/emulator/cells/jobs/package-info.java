/** What the hosts send: jobs, their collectives, and background traffic. */
@NullMarked
package io.fabrictwin.emulator.cells.jobs;

import org.jspecify.annotations.NullMarked;
