package io.fabrictwin.schemas.migrations;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * One step of the store's schema. A released step never changes: add another. Each statement must be safe to run twice,
 * since a process may die within a step, and two may start at once.
 */
public record Migration(int version, String name) {
    public static final List<Migration> ALL = List.of(
            new Migration(1, "telemetry"),
            new Migration(2, "results"),
            new Migration(3, "jobs_and_scenarios"),
            new Migration(4, "rollups"),
            new Migration(5, "views"),
            new Migration(6, "status_lag"));

    public static int latestVersion() {
        return ALL.get(ALL.size() - 1).version();
    }

    /** The statements of its file, each of which ends with a semicolon at the end of a line. */
    public List<String> statements() {
        String file = String.format(Locale.ROOT, "%03d_%s.sql", version, name);
        try (InputStream in = Objects.requireNonNull(Migration.class.getResourceAsStream(file), file)) {
            String sql = new String(in.readAllBytes(), UTF_8).replaceAll("(?m)^\\s*--.*$", "");
            return Arrays.stream(sql.split("(?m);$"))
                    .map(String::strip)
                    .filter(statement -> !statement.isEmpty())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
