/** The recording: a compact, versioned and checksummed file of telemetry. */
@NullMarked
package io.fabrictwin.formats.recording;

import org.jspecify.annotations.NullMarked;
