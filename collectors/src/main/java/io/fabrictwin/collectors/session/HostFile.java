package io.fabrictwin.collectors.session;

import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Frame;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The frames of a host's file, which was read whole. */
public final class HostFile implements StampedFrames {
    private final InputFile input;
    private final Iterator<Frame> frames;
    private final List<String> warnings = new ArrayList<>();

    /**
     * Throws {@link BadInputException} where there is no frame.
     *
     * @param untimed whether {@link #savedNs} stood in for a time
     * @param lack what the file holds, if it has no frame
     */
    public HostFile(InputFile input, List<Frame> frames, Tally tally, boolean untimed, String lack) throws IOException {
        this.input = input;
        this.frames = frames.stream()
                .sorted(Comparator.comparingLong(Frame::arrivalNs))
                .toList()
                .iterator();
        long bad = tally.counts().badValues();
        String example = bad == 0 ? "" : "; " + tally.badExamples().get(0);
        if (frames.isEmpty()) {
            throw new BadInputException(name() + ": holds " + lack + example);
        }
        if (frames.stream().map(Frame::device).distinct().count() > MAX_DEVICES) {
            throw new BadInputException(name() + ": " + TOO_MANY_DEVICES);
        }
        if (bad > 0) {
            warnings.add(name() + ": left out " + bad + " that could not be read" + example);
        }
        if (untimed) {
            warnings.add(name() + ": has no timestamps, so the file's own time was taken: "
                    + Instant.EPOCH.plusNanos(savedNs(input)));
        }
    }

    /** For a file that names no host: its own name, without its endings. */
    public static String host(InputFile input) {
        return input.name()
                .substring(input.name().lastIndexOf('/') + 1)
                .replaceFirst("(?i)(?<=.)(\\.(prom|txt|json|jsonl|log|out|gz)){1,4}$", "");
    }

    /** For a file that gives no time: when it was saved, or now for a pipe. */
    public static long savedNs(InputFile input) throws IOException {
        long modifiedNs = input.modifiedNs();
        return modifiedNs > 0 && modifiedNs < MAX_STAMP_NS
                ? modifiedNs
                : Duration.ofMillis(System.currentTimeMillis()).toNanos();
    }

    @Override
    public @Nullable Frame next() {
        return frames.hasNext() ? frames.next() : null;
    }

    @Override
    public String name() {
        return input.name();
    }

    @Override
    public long line() {
        return 0;
    }

    @Override
    public double progress() {
        return input.progress();
    }

    @Override
    public List<String> warnings() {
        return warnings;
    }

    @Override
    public void close() throws IOException {
        input.close();
    }
}
