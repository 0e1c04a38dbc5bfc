package io.fabrictwin.app.cli;

import io.fabrictwin.operations.output.Json;
import java.io.PrintWriter;
import java.util.function.Consumer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Where a command writes: results to standard output, for people or as JSON, and all else to standard error. */
final class OutputOptions {
    @Spec(Spec.Target.MIXEE)
    CommandSpec spec;

    @Option(names = "--json", description = "Print one JSON document.")
    boolean json;

    PrintWriter out() {
        return spec.commandLine().getOut();
    }

    PrintWriter err() {
        return spec.commandLine().getErr();
    }

    void print(Object document, Consumer<PrintWriter> forPeople) {
        if (json) {
            out().println(Json.write(document));
        } else {
            forPeople.accept(out());
        }
        out().flush();
    }
}
