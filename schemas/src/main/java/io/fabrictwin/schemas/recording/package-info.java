/** The recording: a compact, versioned and checksummed file of telemetry. */
@NullMarked
package io.fabrictwin.schemas.recording;

import org.jspecify.annotations.NullMarked;
