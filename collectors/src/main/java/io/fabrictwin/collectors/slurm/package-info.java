/** Reads Slurm's accounting output, and maps a job's hosts to fabric ports. */
@NullMarked
package io.fabrictwin.collectors.slurm;

import org.jspecify.annotations.NullMarked;
