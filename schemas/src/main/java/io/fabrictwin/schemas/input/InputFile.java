package io.fabrictwin.schemas.input;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** A file or pipe that is read once, plain or gzipped. A gzip stream that is cut or damaged is bad input. */
public final class InputFile implements Closeable {
    private static final int BUFFER_BYTES = 1 << 16;

    private final String name;
    private final long sizeBytes;
    private final Counted raw;
    private final boolean gzipped;
    private final InputStream content;

    private InputFile(String name, InputStream in, long sizeBytes) throws IOException {
        this.name = name;
        this.sizeBytes = sizeBytes;
        this.raw = new Counted(in);
        InputStream buffered = new BufferedInputStream(raw, BUFFER_BYTES);
        try {
            gzipped = startsWith(peek(buffered, 2), 0x1f, 0x8b);
            content = gzipped ? new BufferedInputStream(new WholeGzip(buffered), BUFFER_BYTES) : buffered;
        } catch (EOFException | ZipException e) {
            in.close();
            throw brokenGzip(e);
        }
    }

    public static InputFile open(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new BadInputException(file + ": is a folder; name the files in it");
        }
        try {
            return new InputFile(
                    file.toString(),
                    new FileInputStream(file.toFile()),
                    file.toFile().length());
        } catch (FileNotFoundException e) {
            throw new BadInputException(file + (Files.exists(file) ? ": cannot be read" : ": no such file"), e);
        }
    }

    /** Bytes that errors will call {@code name}. */
    public static InputFile of(String name, byte[] bytes) throws IOException {
        return new InputFile(name, new ByteArrayInputStream(bytes), bytes.length);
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
        return sizeBytes > 0 ? Math.min(1, (double) raw.count / sizeBytes) : Double.NaN;
    }

    /** The first bytes of the content, which stay unread. */
    public byte[] head(int maxBytes) throws IOException {
        return peek(content, maxBytes);
    }

    /** The start of the content as text, which stays unread. */
    public String headText(int maxBytes) throws IOException {
        byte[] head = head(maxBytes);
        String text = new String(head, charset(head));
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    public InputStream bytes() {
        return content;
    }

    /** The content as UTF-8, or as UTF-16 where it is marked so. Bytes that are neither read as U+FFFD. */
    public Reader text() throws IOException {
        byte[] head = head(3);
        Charset charset = charset(head);
        content.skipNBytes(!charset.equals(UTF_8) ? 2 : startsWith(head, 0xef, 0xbb, 0xbf) ? 3 : 0);
        return new InputStreamReader(content, charset);
    }

    @Override
    public void close() throws IOException {
        content.close();
    }

    private BadInputException brokenGzip(IOException cause) {
        String problem = cause instanceof EOFException ? "is cut short" : "is damaged";
        return new BadInputException(name + ": the gzip file " + problem + "; copy it again", cause);
    }

    private static Charset charset(byte[] head) {
        return startsWith(head, 0xff, 0xfe) ? UTF_16LE : startsWith(head, 0xfe, 0xff) ? UTF_16BE : UTF_8;
    }

    private static byte[] peek(InputStream in, int maxBytes) throws IOException {
        in.mark(maxBytes);
        byte[] head = in.readNBytes(maxBytes);
        in.reset();
        return head;
    }

    private static boolean startsWith(byte[] head, int... magic) {
        for (int i = 0; i < magic.length; i++) {
            if (i >= head.length || (head[i] & 0xff) != magic[i]) {
                return false;
            }
        }
        return true;
    }

    /** Counts what is read, and keeps the last four bytes. */
    private static final class Counted extends InputStream {
        private final InputStream in;
        long count;
        int lastLittleEndian;
        private boolean ended;

        Counted(InputStream in) {
            this.in = in;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int read = in.read(into, offset, length);
            ended = read < 0;
            count += Math.max(0, read);
            for (int i = Math.max(0, read - 4); i < read; i++) {
                lastLittleEndian = lastLittleEndian >>> 8 | into[offset + i] << 24;
            }
            return read;
        }

        /** The JDK looks for a further gzip member only where bytes are available, and a slow pipe may have none. */
        @Override
        public int available() {
            return ended ? 0 : 1;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }

    /** The JDK takes a file that is cut inside a later member's header for whole. A whole one ends with its size. */
    private final class WholeGzip extends GZIPInputStream {
        WholeGzip(InputStream in) throws IOException {
            super(in, BUFFER_BYTES);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            try {
                int read = super.read(into, offset, length);
                if (read < 0 && raw.lastLittleEndian != (int) inf.getBytesWritten()) {
                    throw new EOFException();
                }
                return read;
            } catch (EOFException | ZipException e) {
                throw brokenGzip(e);
            }
        }
    }
}
