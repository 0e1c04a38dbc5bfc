package io.fabrictwin.formats.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.schemas.input.BadInputException;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file or pipe that is read once, plain or gzipped. Its text is UTF-8, or what its byte-order mark says. Bytes that
 * do not decode read as {@link #UNDECODED}, so that a reader can refuse the one name that holds them.
 */
public final class InputFile implements Closeable {
    public static final char UNDECODED = '\uFFFD';

    private static final int BUFFER_BYTES = 1 << 16;

    private final String name;
    private final @Nullable Path regularFile;
    private final long sizeBytes;
    private final BoundedInputStream raw;
    private final boolean gzipped;
    private final Charset charset;
    private final InputStream content;
    private long limitBytes = Long.MAX_VALUE;

    private InputFile(String name, @Nullable Path regularFile, InputStream in, long sizeBytes) throws IOException {
        this.name = name;
        this.regularFile = regularFile;
        this.sizeBytes = sizeBytes;
        this.raw = BoundedInputStream.builder().setInputStream(in).get();
        try {
            InputStream buffered = new BufferedInputStream(raw, BUFFER_BYTES);
            byte[] magic = peek(buffered, 2);
            gzipped = GzipCompressorInputStream.matches(magic, magic.length);
            BOMInputStream unmarked = BOMInputStream.builder()
                    .setInputStream(gzipped ? gunzip(buffered) : buffered)
                    .setByteOrderMarks(
                            ByteOrderMark.UTF_8,
                            ByteOrderMark.UTF_16LE,
                            ByteOrderMark.UTF_16BE,
                            ByteOrderMark.UTF_32LE,
                            ByteOrderMark.UTF_32BE)
                    .get();
            charset = unmarked.hasBOM() ? Charset.forName(unmarked.getBOMCharsetName()) : UTF_8;
            content = new BufferedInputStream(new Content(unmarked), BUFFER_BYTES);
        } catch (IOException e) {
            in.close();
            throw unreadable(e);
        }
    }

    public static InputFile open(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new BadInputException(file + ": is a folder; name the files in it");
        }
        try {
            InputStream in = new FileInputStream(file.toFile());
            return new InputFile(
                    file.toString(),
                    Files.isRegularFile(file) ? file : null,
                    in,
                    file.toFile().length());
        } catch (FileNotFoundException e) {
            throw new BadInputException(file + (Files.exists(file) ? ": cannot be read" : ": no such file"), e);
        }
    }

    /** Opens a file that is refused as soon as its content passes a size. */
    public static InputFile open(Path file, int limitMib) throws IOException {
        return open(file).limitedTo(limitMib);
    }

    /** Sets that limit anew, once the content is known. */
    public InputFile limitedTo(int limitMib) {
        limitBytes = (long) limitMib << 20;
        return this;
    }

    /** Bytes that errors will call {@code name}. */
    public static InputFile of(String name, byte[] bytes) throws IOException {
        return new InputFile(name, null, new ByteArrayInputStream(bytes), bytes.length);
    }

    /** A whole file, every byte of which must decode. */
    public static String readText(Path file, int limitMib) {
        StringWriter read = new StringWriter();
        try (InputFile input = open(file, limitMib)) {
            input.text().transferTo(read);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String text = read.toString();
        int undecoded = text.indexOf(UNDECODED);
        if (undecoded >= 0) {
            throw BadInputException.at(
                    file, text.substring(0, undecoded + 1).lines().count(), "is not UTF-8; save it as UTF-8");
        }
        return text;
    }

    /** The same file from its start, or null for a pipe. */
    public @Nullable InputFile openAgain() throws IOException {
        return regularFile == null ? null : open(regularFile);
    }

    public String name() {
        return name;
    }

    /** The size of the content, or 0 where that is not known. */
    public long contentBytes() {
        return gzipped ? 0 : sizeBytes;
    }

    /** How much has been read, from 0 to 1, or NaN for a pipe. */
    public double progress() {
        return sizeBytes > 0 ? Math.min(1, (double) raw.getCount() / sizeBytes) : Double.NaN;
    }

    /** How many bytes of the file as it is stored are yet to be read; 0 for a pipe. */
    public long bytesLeft() {
        return Math.max(0, sizeBytes - raw.getCount());
    }

    /** The first bytes of the content, which stay unread. */
    public byte[] head(int maxBytes) throws IOException {
        return peek(content, maxBytes);
    }

    /** The start of the content as text, which stays unread. */
    public String headText(int maxBytes) throws IOException {
        byte[] head = head(maxBytes);
        return decode(head, 0, head.length);
    }

    /** A part of the content as text. */
    public String decode(byte[] bytes, int offset, int length) {
        return new String(bytes, offset, length, charset);
    }

    public InputStream bytes() {
        return content;
    }

    /** The text as UTF-8, whatever it was saved as. */
    public InputStream utf8() throws IOException {
        return charset.equals(UTF_8)
                ? content
                : ReaderInputStream.builder()
                        .setReader(text())
                        .setCharset(UTF_8)
                        .get();
    }

    /** When it was last written, in Unix nanoseconds; 0 for a pipe. */
    public long modifiedNs() throws IOException {
        return regularFile == null ? 0 : Files.getLastModifiedTime(regularFile).to(TimeUnit.NANOSECONDS);
    }

    public Reader text() {
        return new InputStreamReader(content, charset);
    }

    @Override
    public void close() throws IOException {
        content.close();
    }

    private static InputStream gunzip(InputStream in) throws IOException {
        return GzipCompressorInputStream.builder()
                .setInputStream(in)
                .setDecompressConcatenated(true)
                .get();
    }

    private static byte[] peek(InputStream in, int maxBytes) throws IOException {
        in.mark(maxBytes);
        byte[] head = in.readNBytes(maxBytes);
        in.reset();
        return head;
    }

    private BadInputException unreadable(IOException cause) {
        return new BadInputException(
                name
                        + (gzipped
                                ? ": the gzip file is cut short or damaged; copy it again"
                                : ": cannot be read (" + cause.getMessage() + ")"),
                cause);
    }

    /** Holds the content to its limit, and words its failures for the user. */
    private final class Content extends ProxyInputStream {
        private long readBytes;

        Content(InputStream in) {
            super(in);
        }

        @Override
        protected void afterRead(int bytes) {
            readBytes += Math.max(0, bytes);
            if (readBytes > limitBytes) {
                throw new BadInputException(name + ": is larger than the limit of " + (limitBytes >> 20) + " MiB");
            }
        }

        @Override
        protected void handleIOException(IOException cause) {
            throw unreadable(cause);
        }
    }
}
