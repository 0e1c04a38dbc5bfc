package io.fabrictwin.formats.table;

import io.fabrictwin.formats.csv.CsvRows;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.timeline.ImpliedTime;
import io.fabrictwin.formats.timeline.StampedFrames;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Gathers a table's samples into frames: one for each device in a run of samples with the same time. */
final class TableFrames implements StampedFrames {
    private static final int MAX_GATHERED_VALUES = 1 << 18;

    /** Bytes of heap for each value that the file may hold back: for rows looked back at, and for rows being sorted. */
    private static final int RECENT_BYTES = 3;

    private static final int CHUNK_BYTES = 6;

    private record Gathering(FrameBuilder builder, long line) {}

    private record Gathered(Frame frame, long line) {}

    private final String name;
    private final TableRows rows;
    private final SamplesInOrder samples;
    private final Map<String, Gathering> gathering = new LinkedHashMap<>();
    private final Queue<Gathered> ready = new ArrayDeque<>();
    private long timeNs;
    private int gatheredValues;
    private long line;

    TableFrames(InputFile input, CsvRows csv, int heldValues) {
        this.name = input.name();
        this.rows = new TableRows(input, csv, RECENT_BYTES * heldValues);
        this.samples = new SamplesInOrder(input, csv.header(), rows, CHUNK_BYTES * heldValues);
    }

    @Override
    public @Nullable Frame next() throws IOException {
        for (Sample sample; ready.isEmpty() && (sample = samples.next()) != null; ) {
            put(sample);
        }
        if (ready.isEmpty()) {
            finishFrames();
        }
        Gathered first = ready.poll();
        if (first == null) {
            return null;
        }
        line = first.line();
        return first.frame();
    }

    private void put(Sample sample) {
        if (sample.timeNs() != timeNs) {
            finishFrames();
            timeNs = sample.timeNs();
        }
        Gathering frame = gathering.get(sample.device());
        if (frame == null) {
            frame = new Gathering(new FrameBuilder(sample.device()), sample.line());
            gathering.put(sample.device(), frame);
        }
        if (sample.text() == null) {
            frame.builder().put(sample.kind(), sample.name(), timeNs, sample.metric(), sample.number());
        } else {
            frame.builder().put(sample.kind(), sample.name(), timeNs, sample.metric(), sample.text());
        }
        if (frame.builder().isFull() || ++gatheredValues == MAX_GATHERED_VALUES) {
            finishFrames();
        }
    }

    private void finishFrames() {
        for (Gathering frame : gathering.values()) {
            ready.add(new Gathered(frame.builder().build(ImpliedTime.COLLECTOR, timeNs), frame.line()));
        }
        gathering.clear();
        gatheredValues = 0;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public long line() {
        return line;
    }

    @Override
    public double progress() {
        return samples.progress();
    }

    @Override
    public List<String> warnings() {
        return rows.warnings().stream().map(warning -> name + ": " + warning).toList();
    }

    @Override
    public void close() throws IOException {
        samples.close();
    }
}
