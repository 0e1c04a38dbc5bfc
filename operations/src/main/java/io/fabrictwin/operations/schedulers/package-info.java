/** Which job runs on which hosts, as Slurm and Kubernetes tell it. */
@NullMarked
package io.fabrictwin.operations.schedulers;

import org.jspecify.annotations.NullMarked;
