package io.fabrictwin.formats.table;

import static java.util.Objects.requireNonNull;

import com.github.luben.zstd.Zstd;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Runs of samples in a temporary file, which only this user can read and which goes when it is closed or the process
 * ends. A run is a row of compressed blocks, so reading one holds a single block in memory.
 */
final class SampleSpool implements Closeable {
    private static final int BLOCK_BYTES = 1 << 16;
    private static final int PREFIX_BYTES = 2 * Integer.BYTES;

    /** Where a run lies in the file. */
    record Run(long from, long to) {}

    private final FileChannel file;
    private long size;

    SampleSpool() throws IOException {
        file = FileChannel.open(
                Files.createTempFile("fabric-twin-", ".sort"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    Run write(Sample.Source samples) throws IOException {
        long from = size;
        ByteArrayOutputStream block = new ByteArrayOutputStream();
        for (Sample sample = samples.next(); sample != null; block.reset()) {
            CodedOutputStream out = CodedOutputStream.newInstance(block);
            for (Sample above = null; sample != null && block.size() < BLOCK_BYTES; sample = samples.next()) {
                encode(sample, above, out);
                above = sample;
            }
            out.flush();
            byte[] stored = Zstd.compress(block.toByteArray(), 1);
            ByteBuffer bytes = ByteBuffer.allocate(PREFIX_BYTES + stored.length)
                    .putInt(stored.length)
                    .putInt(block.size())
                    .put(stored)
                    .flip();
            while (bytes.hasRemaining()) {
                size += file.write(bytes, size);
            }
        }
        return new Run(from, size);
    }

    Sample.Source read(Run run) {
        return new RunReader(run);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private static void encode(Sample sample, @Nullable Sample above, CodedOutputStream out) throws IOException {
        boolean sameSubject = above != null
                && above.device().equals(sample.device())
                && above.name().equals(sample.name());
        out.writeBoolNoTag(sameSubject);
        if (!sameSubject) {
            out.writeStringNoTag(sample.device());
            out.writeStringNoTag(sample.name());
        }
        out.writeSInt64NoTag(sample.timeNs() - (above == null ? 0 : above.timeNs()));
        out.writeSInt64NoTag(sample.line() - (above == null ? 0 : above.line()));
        out.writeUInt32NoTag(sample.kind().id());
        out.writeUInt32NoTag(sample.metric().id());
        if (sample.text() == null) {
            out.writeUInt64NoTag(sample.number());
        } else {
            out.writeStringNoTag(sample.text());
        }
    }

    private static Sample decode(@Nullable Sample above, CodedInputStream in) throws IOException {
        boolean sameSubject = in.readBool();
        String device = sameSubject ? requireNonNull(above).device() : in.readString();
        String name = sameSubject ? requireNonNull(above).name() : in.readString();
        long timeNs = in.readSInt64() + (above == null ? 0 : above.timeNs());
        long line = in.readSInt64() + (above == null ? 0 : above.line());
        Kind kind = requireNonNull(Kind.byId(in.readUInt32()));
        Metric metric = Metric.ALL.get(in.readUInt32());
        boolean isText = metric.type() == Metric.Type.TEXT;
        return new Sample(
                timeNs,
                device,
                kind,
                name,
                metric,
                isText ? 0 : in.readUInt64(),
                isText ? in.readString() : null,
                line);
    }

    private final class RunReader implements Sample.Source {
        private final long to;
        private long at;
        private CodedInputStream block = CodedInputStream.newInstance(new byte[0]);
        private @Nullable Sample above;

        RunReader(Run run) {
            at = run.from();
            to = run.to();
        }

        @Override
        public @Nullable Sample next() throws IOException {
            if (block.isAtEnd()) {
                if (at == to) {
                    return null;
                }
                ByteBuffer prefix = take(PREFIX_BYTES);
                block = CodedInputStream.newInstance(
                        Zstd.decompress(take(prefix.getInt(0)).array(), prefix.getInt(Integer.BYTES)));
                above = null;
            }
            above = decode(above, block);
            return above;
        }

        private ByteBuffer take(int length) throws IOException {
            ByteBuffer bytes = ByteBuffer.allocate(length);
            IOUtils.readFully(file.position(at), bytes);
            at += length;
            return bytes;
        }
    }
}
