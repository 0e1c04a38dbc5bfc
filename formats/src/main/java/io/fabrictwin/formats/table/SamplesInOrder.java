package io.fabrictwin.formats.table;

import io.fabrictwin.formats.csv.CsvHeader;
import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.schemas.input.UnavailableException;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * A table's samples in order of arrival, in bounded memory. A table whose times ascend is passed on as it is read. Any
 * other is first read to its end, through a temporary file if it is large, and is merge-sorted if {@link RowOrder} says so.
 */
final class SamplesInOrder implements Sample.Source, Closeable {
    private static final int MAX_MERGED_RUNS = 128;
    private static final Comparator<Sample> BY_TIME = (a, b) ->
            a.timeNs() != b.timeNs() ? Long.compare(a.timeNs(), b.timeNs()) : Long.compare(a.line(), b.line());

    private record Head(Sample sample, Sample.Source rest) {}

    private final InputFile input;
    private final CsvHeader header;
    private final Sample.Source rows;
    private final int chunkBytes;
    private Sample.@Nullable Source ordered;
    private @Nullable SampleSpool spool;
    private boolean ended;
    private long read;
    private long given;

    /** It holds about {@code chunkBytes} of samples at a time. */
    SamplesInOrder(InputFile input, CsvHeader header, Sample.Source rows, int chunkBytes) {
        this.input = input;
        this.header = header;
        this.rows = rows;
        this.chunkBytes = chunkBytes;
    }

    @Override
    public @Nullable Sample next() throws IOException {
        if (ordered == null) {
            ordered = start();
        }
        given++;
        return ordered.next();
    }

    double progress() {
        return ended ? Math.min(1, (double) given / Math.max(1, read)) : input.progress();
    }

    @Override
    public void close() throws IOException {
        try (input) {
            if (spool != null) {
                spool.close();
            }
        }
    }

    private Sample.Source start() throws IOException {
        RowOrder order = new RowOrder();
        List<Sample> chunk = new ArrayList<>();
        readChunk(chunk, order);
        if (ended) {
            return order.needsSorting() ? sorted(chunk) : Sample.Source.of(chunk);
        }
        if (!order.isSortedOtherwise() && TimeColumnProbe.ascends(input, header)) {
            return Sample.Source.concat(List.of(Sample.Source.of(chunk), rows));
        }
        try {
            spool = new SampleSpool();
            return throughSpool(spool, chunk, order);
        } catch (IOException e) {
            throw new UnavailableException(
                    input.name() + ": putting it in order needs room in " + System.getProperty("java.io.tmpdir") + " ("
                            + e.getMessage() + "); free some, or set JAVA_OPTS=-Djava.io.tmpdir=FOLDER",
                    e);
        }
    }

    private Sample.Source throughSpool(SampleSpool file, List<Sample> chunk, RowOrder order) throws IOException {
        List<SampleSpool.Run> unsorted = new ArrayList<>();
        Deque<SampleSpool.Run> runs = new ArrayDeque<>();
        for (; !chunk.isEmpty(); readChunk(chunk, order)) {
            if (order.isSortedOtherwise()) {
                runs.add(file.write(sorted(chunk)));
            } else {
                unsorted.add(file.write(Sample.Source.of(chunk)));
            }
        }
        if (!order.needsSorting()) {
            return Sample.Source.concat(unsorted.stream().map(file::read).toList());
        }
        for (SampleSpool.Run run : unsorted) {
            Sample.Source samples = file.read(run);
            for (Sample sample; (sample = samples.next()) != null; ) {
                chunk.add(sample);
            }
            runs.add(file.write(sorted(chunk)));
            chunk.clear();
        }
        while (runs.size() > MAX_MERGED_RUNS) {
            runs.add(file.write(merged(file, runs)));
        }
        return merged(file, runs);
    }

    private void readChunk(List<Sample> chunk, RowOrder order) throws IOException {
        chunk.clear();
        for (long bytes = 0; bytes < chunkBytes && !ended; ) {
            Sample sample = rows.next();
            if (sample == null) {
                ended = true;
            } else {
                chunk.add(sample);
                order.add(sample);
                bytes += sample.heapBytes();
                read++;
            }
        }
    }

    private static Sample.Source sorted(List<Sample> chunk) {
        chunk.sort(BY_TIME);
        return Sample.Source.of(chunk);
    }

    /** Takes as many runs from the queue as can be merged at once. */
    private static Sample.Source merged(SampleSpool file, Deque<SampleSpool.Run> runs) throws IOException {
        Queue<Head> heads = new PriorityQueue<>(Comparator.comparing(Head::sample, BY_TIME));
        for (int i = 0; i < MAX_MERGED_RUNS && !runs.isEmpty(); i++) {
            advance(file.read(runs.remove()), heads);
        }
        return () -> {
            Head first = heads.poll();
            if (first == null) {
                return null;
            }
            advance(first.rest(), heads);
            return first.sample();
        };
    }

    private static void advance(Sample.Source run, Queue<Head> heads) throws IOException {
        Sample next = run.next();
        if (next != null) {
            heads.add(new Head(next, run));
        }
    }
}
