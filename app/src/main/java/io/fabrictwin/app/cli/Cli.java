package io.fabrictwin.app.cli;

import io.fabrictwin.embedded.EmbeddedException;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Quantities;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.input.UnavailableException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses a command line, runs it, and turns what goes wrong into one line and an exit status. */
public final class Cli {
    public static final int FAILURE = 1;
    public static final int BAD_INPUT = 2;

    private Cli() {}

    /** Returns the exit status. */
    public static int run(PrintWriter out, PrintWriter err, String... args) {
        RootCommand root = new RootCommand();
        int status = root.commandLine(List.of(args))
                .setOut(out)
                .setErr(err)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .registerConverter(Duration.class, converter(Quantities::duration))
                .setParameterExceptionHandler((e, unused) -> badUsage(e, err))
                .setExecutionExceptionHandler((e, command, parsed) -> failed(e, err, root.verbose()))
                .execute(args);
        out.flush();
        err.flush();
        return status;
    }

    /** A flag's converter, from a parser that throws {@link BadInputException}. */
    static <T> ITypeConverter<T> converter(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (BadInputException e) {
                throw new TypeConversionException(e.getMessage());
            }
        };
    }

    private static int badUsage(ParameterException e, PrintWriter err) {
        err.println("fabric-twin: " + oneLine(String.valueOf(e.getMessage())));
        UnmatchedArgumentException.printSuggestions(e, err);
        err.println("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return BAD_INPUT;
    }

    private static int failed(Exception e, PrintWriter err, boolean verbose) {
        for (Throwable cause = e; cause != null; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError error) {
                throw error;
            }
        }
        Throwable known = e;
        while (known != null
                && !(known instanceof BadInputException
                        || known instanceof UnavailableException
                        || known instanceof EmbeddedException)) {
            known = known.getCause();
        }
        String message = known == null ? e + (verbose ? "" : " (--verbose shows where)") : known.getMessage();
        err.println("fabric-twin: " + oneLine(String.valueOf(message)));
        if (verbose) {
            e.printStackTrace(err);
        }
        return known instanceof BadInputException ? BAD_INPUT : FAILURE;
    }

    private static String oneLine(String message) {
        return Text.printable(message.strip().replaceAll("\\s*\\R\\s*", " "));
    }
}
