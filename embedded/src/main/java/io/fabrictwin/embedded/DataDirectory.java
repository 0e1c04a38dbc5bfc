package io.fabrictwin.embedded;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The folder that holds the embedded servers' data and the pipeline's state. One pipeline uses it at a time. */
public final class DataDirectory implements AutoCloseable {
    private static final int VERSION = 1;
    private static final String VERSION_FILE = "fabric-twin.version";

    private final Path path;
    private @Nullable LockFile lock;

    private DataDirectory(Path path) {
        this.path = path;
    }

    /** Touches nothing. */
    public static DataDirectory at(Path path) {
        return new DataDirectory(path.toAbsolutePath().normalize());
    }

    public Path path() {
        return path;
    }

    /** Creates it if need be, and takes it for this process until {@link #close}. */
    public DataDirectory lock() {
        try {

            Files.createDirectories(path);
            Path file = path.resolve("fabric-twin.lock");
            lock = LockFile.tryLock(file);
            if (lock == null) {
                throw new EmbeddedException("the data directory " + path + " is locked by " + LockFile.holder(file)
                        + ": stop it, or give another --data-dir");
            }
            if (!exists()) {
                writePrivately(path.resolve(VERSION_FILE), VERSION + "\n");
            }
            return this;
        } catch (IOException e) {
            close();
            throw unusable(e);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Whether a pipeline has used it. Refuses the layout of a later release. */
    public boolean exists() {
        try {
            Path file = path.resolve(VERSION_FILE);
            if (Files.notExists(file) || !Files.isDirectory(path)) {
                return false;
            }
            String version = Files.readString(file).strip();
            if (!version.equals(Integer.toString(VERSION))) {
                throw new EmbeddedException("the data directory " + path + " has layout version "
                        + "'" + version.replaceAll("(?s)(.{20}).*", "$1").replaceAll("[^\\w.]", "?") + "'"
                        + ", but this release reads version " + VERSION
                        + ": upgrade Fabric Twin, or give another --data-dir");
            }
            return true;
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** A folder within it, which is created for its owner alone. */
    public Path folder(String name) {
        try {
            return Files.createDirectories(
                    path.resolve(name),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** The file of a secret that is generated at its first use. Only its owner can read it. */
    public Path secretFile(String name) {
        Path file = folder("secrets").resolve(name);
        if (Files.notExists(file)) {
            byte[] random = new byte[24];
            new SecureRandom().nextBytes(random);
            try {
                writePrivately(file, HexFormat.of().formatHex(random));
            } catch (IOException e) {
                throw unusable(e);
            }
        }
        return file;
    }

    public String secret(String name) {
        try {
            return Files.readString(secretFile(name)).strip();
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** Replaces a file whole, with one that only its owner can read. */
    public static void writePrivately(Path file, String text) throws IOException {
        Path draft = Files.createTempFile(Objects.requireNonNull(file.getParent()), "draft", null);
        try {
            Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    public EmbeddedException unusable(IOException e) {
        String reason = e instanceof AccessDeniedException ? "permission denied for " + e.getMessage() : e.getMessage();
        return new EmbeddedException(
                "cannot use the data directory " + path + " (" + reason
                        + "): put that right, or give another --data-dir",
                e);
    }

    @Override
    public void close() {
        if (lock != null) {
            lock.close();
            lock = null;
        }
    }
}
