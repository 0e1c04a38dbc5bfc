package io.fabrictwin.formats.yaml;

import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;

/** Opens YAML for strict reading through {@link YamlSection}. Nothing in a file is ever instantiated or run. */
public final class YamlFile {
    public static final int MAX_BYTES = 8 << 20;
    public static final int MAX_DEPTH = 32;
    public static final int MAX_ALIASES = 10_000;

    /** Aliases can make a small file expand without end, so the sections read from one are counted. */
    private static final int MAX_SECTIONS = 1_000_000;

    private static final int NO_BREAK_SPACE = 0xA0;
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Za-z_]\\w*)(?::-([^}]*))?}");

    private final String name;
    private final Path directory;
    private final @Nullable Map<String, String> environment;
    private int sections;

    private YamlFile(String name, Path directory, @Nullable Map<String, String> environment) {
        this.name = name;
        this.directory = directory;
        this.environment = environment;
    }

    /** Reads a file in which {@code $} means nothing special. */
    public static YamlSection read(Path file) {
        return read(file, null);
    }

    /** Reads a file, expanding {@code ${NAME}} and {@code ${NAME:-default}} once in every value. */
    public static YamlSection read(Path file, @Nullable Map<String, String> environment) {
        return new YamlFile(file.toString(), file.toAbsolutePath().resolveSibling(""), environment)
                .compose(new StringReader(InputFile.readText(file, MAX_BYTES >> 20)));
    }

    /** Reads text that errors will call {@code name}. */
    public static YamlSection parse(String name, String text) {
        return new YamlFile(name, Path.of(""), null).compose(new StringReader(text));
    }

    private YamlSection compose(Reader reader) {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(MAX_BYTES);
        options.setNestingDepthLimit(MAX_DEPTH);
        options.setMaxAliasesForCollections(MAX_ALIASES);
        Node root;
        try {
            root = new Yaml(options).compose(reader);
        } catch (MarkedYAMLException e) {
            // The library's own message quotes the line, which may hold a password.
            int line = e.getProblemMark() == null ? 1 : e.getProblemMark().getLine() + 1;
            String problem = String.valueOf(e.getProblem()).replaceFirst("^(found undefined alias).*", "$1");
            boolean pasted = e.getProblemMark() != null
                    && Arrays.stream(e.getProblemMark().getBuffer()).anyMatch(c -> c == NO_BREAK_SPACE);
            throw BadInputException.at(
                    name,
                    line,
                    "not valid YAML: " + Text.printable(problem)
                            + (pasted
                                    ? "; the file holds no-break spaces, as text from a web page does: make them plain spaces"
                                    : ""));
        } catch (YAMLException e) {
            throw new BadInputException(name + ": not valid YAML: " + Text.printable(String.valueOf(e.getMessage())));
        }
        return new YamlSection(this, "", root, 1, 0);
    }

    String name() {
        return name;
    }

    Path resolve(String path) {
        return directory.resolve(path);
    }

    void countSection(int line, int depth) {
        if (++sections > MAX_SECTIONS || depth > MAX_DEPTH) {
            throw BadInputException.at(name, line, "its aliases expand too far; write the values out");
        }
    }

    String expand(String value) {
        Map<String, String> variables = environment;
        if (variables == null || !value.contains("${")) {
            return value;
        }
        return VARIABLE.matcher(value).replaceAll(match -> {
            String found = variables.getOrDefault(match.group(1), match.group(2));
            if (found == null) {
                throw new BadInputException("the environment variable " + match.group(1) + " is not set");
            }
            return Matcher.quoteReplacement(found);
        });
    }
}
