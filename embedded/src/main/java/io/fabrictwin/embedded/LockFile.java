package io.fabrictwin.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A file that one process holds at a time, and that names it. The system frees it when the holder dies. */
public final class LockFile implements AutoCloseable {
    /** Closing any channel of a file drops the whole process's lock on it, so a held file is never opened again. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private LockFile(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    /** Returns null where another holds it. */
    public static @Nullable LockFile tryLock(Path path) throws IOException {
        Path file = real(path);
        if (!HELD.add(file)) {
            return null;
        }
        FileChannel channel = null;
        LockFile lock = null;
        try {
            channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() != null) {
                channel.truncate(0)
                        .write(UTF_8.encode(
                                Long.toString(ProcessHandle.current().pid())));
                lock = new LockFile(file, channel);
            }
            return lock;
        } finally {
            if (lock == null) {
                if (channel != null) {
                    channel.close();
                }
                HELD.remove(file);
            }
        }
    }

    /** Such as {@code process 4711}. */
    public static String holder(Path path) throws IOException {
        String pid = HELD.contains(real(path))
                ? Long.toString(ProcessHandle.current().pid())
                : Files.readString(path);
        return pid.matches("\\d+") ? "process " + pid : "another process";
    }

    private static Path real(Path path) throws IOException {
        return Objects.requireNonNull(path.getParent()).toRealPath().resolve(path.getFileName());
    }

    @Override
    public void close() {
        if (channel.isOpen()) {
            try {
                channel.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } finally {
                HELD.remove(file);
            }
        }
    }
}
