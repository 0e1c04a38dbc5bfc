package io.fabrictwin.collectors.runtime;

import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.formats.yaml.YamlSection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;

/** A file of targets that may change while the collector runs. Not thread-safe. */
public final class TargetsFile {
    private final Path file;
    private final TargetReader reader;
    private String versionSeen = "";
    private String versionRead = "";

    TargetsFile(Path file, TargetReader reader) {
        this.file = file;
        this.reader = reader;
    }

    /** @throws BadInputException where the file is missing or wrong */
    List<Target> read() {
        versionRead = version();
        YamlSection root = YamlFile.read(file, System.getenv());
        List<Target> targets = reader.read(root.isSection("targets") ? root.section("targets") : root, true);
        root.rejectUnknownKeys();
        return targets;
    }

    /** Whether it differs from what was read and has held still since the last look, so is not half written. */
    boolean hasChanged() {
        String before = versionSeen;
        versionSeen = version();
        return versionSeen.equals(before) && !versionSeen.equals(versionRead);
    }

    private String version() {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.lastModifiedTime() + " " + attributes.size() + " " + attributes.fileKey();
        } catch (IOException e) {
            return "unreadable";
        }
    }

    @Override
    public String toString() {
        return file.toString();
    }
}
