package io.fabrictwin.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.schemas.telemetry.Scope;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;

/** A command that was run in this process. */
public record Ran(int status, String out, String err) {

    public static Ran command(Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Cli.run(
                new PrintWriter(out),
                new PrintWriter(err),
                Stream.of(args).map(Object::toString).toArray(String[]::new));
        return new Ran(status, out.toString(), err.toString());
    }

    /** On one fabric of the shared store. */
    public static Ran on(Scope scope, Object... args) {
        return command(Stream.concat(
                        Stream.of(args), Stream.of("--data-dir", SharedStore.dataDir(), "--fabric", scope.fabric()))
                .toArray());
    }

    public JsonNode json() throws JsonProcessingException {
        assertThat(status).as(err).isZero();
        return new ObjectMapper().readTree(out);
    }
}
