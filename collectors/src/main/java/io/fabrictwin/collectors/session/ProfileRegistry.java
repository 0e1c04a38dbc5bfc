package io.fabrictwin.collectors.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One protocol's profiles. A profile is a YAML file with a {@code description} and a part for each protocol that it
 * covers. Those built in are the resources {@code /profiles/PROTOCOL/NAME.yaml}. Thread-safe.
 *
 * @param <T> what the protocol's part is read into
 */
public final class ProfileRegistry<T> {
    private static final List<String> PROTOCOLS = List.of("gnmi", "snmp", "prometheus");
    private static final int FORMAT_VERSION = 1;

    private final String protocol;
    private final List<String> names;
    private final BiFunction<String, YamlSection, T> reader;
    private final Map<String, T> loaded = new HashMap<>();
    private final Map<Path, Edition<T>> files = new HashMap<>();

    private record Edition<T>(String version, T profile) {}

    /** The reader is given a profile's name and the protocol's part of it. It may ask the registry for another profile. */
    public ProfileRegistry(String protocol, List<String> names, BiFunction<String, YamlSection, T> reader) {
        this.protocol = protocol;
        this.names = List.copyOf(names);
        this.reader = reader;
    }

    /** The built-in profiles, in the order of their names. */
    public List<T> all() {
        return names.stream().map(this::builtIn).toList();
    }

    /** The profile that a section's {@code profile} key names, or null. A file is found from the section's folder. */
    public @Nullable T read(YamlSection section) {
        Path file = section.path("profile");
        return file == null ? null : section.value("profile", text -> isFile(text) ? fromFile(file) : builtIn(text));
    }

    /** A built-in profile by its name, or the user's own by its path. */
    public T find(String nameOrFile) {
        return isFile(nameOrFile) ? fromFile(Path.of(nameOrFile)) : builtIn(nameOrFile);
    }

    public synchronized T builtIn(String name) {
        if (!names.contains(name)) {
            throw new BadInputException("there is no " + protocol + " profile " + Text.quote(name) + "; give one of "
                    + String.join(", ", names) + ", or the path of a .yaml file");
        }
        T profile = loaded.get(name);
        if (profile == null) {
            profile = parse(name, resource(protocol + "/" + name));
            loaded.put(name, profile);
        }
        return profile;
    }

    private static boolean isFile(String text) {
        return text.contains("/") || text.endsWith(".yaml") || text.endsWith(".yml");
    }

    /** A file gives the same instance until it changes, so that targets that name it stay equal. */
    private synchronized T fromFile(Path file) {
        String version = file.toFile().lastModified() + " " + file.toFile().length();
        Edition<T> edition = files.get(file);
        if (edition == null || !edition.version().equals(version)) {
            String name = String.valueOf(file.getFileName()).replaceFirst("\\.ya?ml$", "");
            edition = new Edition<>(version, parse(name, YamlFile.read(file)));
            files.put(file, edition);
        }
        return edition.profile();
    }

    private T parse(String name, YamlSection root) {
        root.integer("version", FORMAT_VERSION, FORMAT_VERSION, FORMAT_VERSION);
        root.optionalText("description");
        PROTOCOLS.forEach(root::has);
        root.rejectUnknownKeys();
        if (!root.has(protocol)) {
            throw root.error("this profile has no '" + protocol + ":' part");
        }
        T profile = reader.apply(name, root.section(protocol));
        root.rejectUnknownKeys();
        return profile;
    }

    /** The built-in file {@code /profiles/NAME.yaml}. */
    public static YamlSection resource(String name) {
        String path = "/profiles/" + name + ".yaml";
        try (InputStream in = Objects.requireNonNull(ProfileRegistry.class.getResourceAsStream(path), path)) {
            return YamlFile.parse(path, new String(in.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
