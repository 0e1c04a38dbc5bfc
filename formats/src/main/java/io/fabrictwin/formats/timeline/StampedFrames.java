package io.fabrictwin.formats.timeline;

import io.fabrictwin.schemas.telemetry.Frame;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Frames in a file's order, each with its device's stamp in place of an arrival time. See {@link ImpliedTime}. */
public interface StampedFrames extends Closeable {
    /** The latest stamp that a file may hold, early in the year 2100. The earliest is 0. */
    long MAX_STAMP_NS = 4_102_444_800_000_000_000L;

    /** How many devices one file may name. */
    int MAX_DEVICES = 10_000;

    String TOO_MANY_DEVICES =
            "names more than the limit of " + MAX_DEVICES + " devices; give each fabric a file of its own";

    /** Returns null at the end. */
    @Nullable
    Frame next() throws IOException;

    /** What errors call the file. */
    String name();

    /** The line on which the last frame began. */
    long line();

    /** How much has been read, from 0 to 1, or NaN where that is not known. */
    double progress();

    List<String> warnings();
}
