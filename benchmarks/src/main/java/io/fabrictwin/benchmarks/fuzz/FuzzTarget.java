package io.fabrictwin.benchmarks.fuzz;

import io.fabrictwin.schemas.input.BadInputException;
import java.io.IOException;
import java.nio.file.Path;

/** What Jazzer calls, in the process that {@link FuzzCommand} starts. */
public final class FuzzTarget {
    static final String PARSER = "fabrictwin.fuzz.parser";
    static final String FOLDER = "fabrictwin.fuzz.folder";

    private FuzzTarget() {}

    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
        try {
            Parser.valueOf(System.getProperty(PARSER)).read(bytes);
        } catch (BadInputException refused) {
            // A refusal is a right answer.
        }
    }

    static Path scratchFile() {
        return Path.of(System.getProperty(FOLDER), "input.yaml");
    }
}
