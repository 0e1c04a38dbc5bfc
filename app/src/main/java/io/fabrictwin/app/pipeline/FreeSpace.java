package io.fabrictwin.app.pipeline;

import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.input.UnavailableException;
import java.nio.file.Path;

/** Stops the pipeline shortly before its disk is full, when a broker would end the process without a word. */
final class FreeSpace {
    private static final long RESERVE_BYTES = 200_000_000;

    private FreeSpace() {}

    static void require(Path directory) {
        long freeBytes = directory.toFile().getUsableSpace();
        if (freeBytes < RESERVE_BYTES) {
            throw new UnavailableException("the disk that holds " + directory + " is full: "
                    + Format.bytes((double) freeBytes) + " are free, and " + Format.bytes(RESERVE_BYTES)
                    + " must be. Make room and start again; what was stored is kept");
        }
    }
}
