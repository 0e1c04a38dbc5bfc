/** Collective times from the logs of NCCL Inspector and nccl-tests. */
@NullMarked
package io.fabrictwin.collectors.nccl;

import org.jspecify.annotations.NullMarked;
