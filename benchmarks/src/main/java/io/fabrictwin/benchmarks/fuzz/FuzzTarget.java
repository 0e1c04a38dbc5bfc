package io.fabrictwin.benchmarks.fuzz;

import io.fabrictwin.schemas.input.BadInputException;
import java.io.IOException;
import java.nio.file.Path;

/** What Jazzer calls, in the process that {@link FuzzCommand} starts. */
public final class FuzzTarget {
    static final String PARSER = "fabrictwin.fuzz.parser";
    static final String FOLDER = "fabrictwin.fuzz.folder";

    private FuzzTarget() {}

    /** Classes are instrumented as they load, which is slow. This keeps that out of the run, and out of the time limit. */
    public static void fuzzerInitialize() throws IOException {
        for (byte[] seed : Seeds.of(Parser.valueOf(System.getProperty(PARSER)))) {
            fuzzerTestOneInput(seed);
        }
    }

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
