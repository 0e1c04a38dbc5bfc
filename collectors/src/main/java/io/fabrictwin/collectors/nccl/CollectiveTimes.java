package io.fabrictwin.collectors.nccl;

import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import java.util.regex.Pattern;

/** Gathers single collectives into the mean of each second. Not thread-safe. */
final class CollectiveTimes {
    private static final int MAX_READINGS = 4_000_000;
    private static final long SECOND_NS = 1_000_000_000L;
    private static final Pattern NAME = Pattern.compile("[\\w.|:-]{1,255}");

    private record Second(String host, long timeNs) {}

    private final Map<Second, Map<String, DoubleSummaryStatistics>> seconds = new LinkedHashMap<>();
    private int readings;

    /** Returns false where a part of it is unfit. */
    boolean add(String host, String name, double timeNs, double durationUs) {
        if (!NAME.matcher(host).matches()
                || host.contains("|")
                || !NAME.matcher(name).matches()
                || !(timeNs > 0 && timeNs < StampedFrames.MAX_STAMP_NS && durationUs > 0 && durationUs < 1e15)) {
            return false;
        }
        DoubleSummaryStatistics times = seconds.computeIfAbsent(
                        new Second(host, ((long) (timeNs / 1e9)) * SECOND_NS), unused -> new LinkedHashMap<>())
                .computeIfAbsent(name, unused -> new DoubleSummaryStatistics());
        times.accept(durationUs * 1000);
        readings += times.getCount() == 1 ? 1 : 0;
        return true;
    }

    /** Refuses a file once it has given too many. */
    void requireRoom(InputFile input) {
        if (readings > MAX_READINGS) {
            throw new BadInputException(
                    input.name() + ": holds more than the limit of " + MAX_READINGS + " readings; split it");
        }
    }

    List<Frame> frames() {
        List<Frame> frames = new ArrayList<>();
        seconds.forEach((second, names) -> {
            FrameBuilder frame = new FrameBuilder(second.host());
            names.forEach((name, times) -> {
                if (frame.isFull()) {
                    frames.add(frame.build("", second.timeNs()));
                }
                frame.put(Kind.COLLECTIVE, name, second.timeNs(), Metric.DURATION_NS, Math.round(times.getAverage()));
            });
            frames.add(frame.build("", second.timeNs()));
        });
        return frames;
    }

    /** Gives a file's lines. Of one longer than 1 MiB it gives the start. */
    static void eachLine(InputFile input, ObjLongConsumer<String> action) throws IOException {
        Reader text = input.text();
        StringBuilder line = new StringBuilder();
        char[] chars = new char[1 << 14];
        long number = 0;
        for (int read; (read = text.read(chars)) >= 0; ) {
            for (int i = 0; i < read; i++) {
                if (chars[i] == '\n') {
                    action.accept(line.toString(), ++number);
                    line.setLength(0);
                } else if (line.length() < 1 << 20) {
                    line.append(chars[i]);
                }
            }
        }
        action.accept(line.toString(), number + 1);
    }
}
