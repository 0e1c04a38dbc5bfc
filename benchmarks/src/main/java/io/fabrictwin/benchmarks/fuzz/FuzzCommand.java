package io.fabrictwin.benchmarks.fuzz;

import io.fabrictwin.schemas.input.Quantities;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs Jazzer on each parser in turn, in a process of its own. Its corpus is kept, so that a later run goes on from it. */
@Command(name = "fuzz", description = "Feed the parsers mutated input, and report any crash or hang.")
public final class FuzzCommand implements Callable<Integer> {
    private static final Pattern EXECUTIONS = Pattern.compile("stat::number_of_executed_units: (\\d+)");

    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "PARSER", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    List<Parser> parsers = List.of(Parser.values());

    @Option(names = "--duration", description = "For each parser. Default: 10m.")
    String duration = "10m";

    @Option(names = "--folder", description = "For corpora, logs and findings. Default: target/fuzz.")
    Path folder = Path.of("target", "fuzz");

    @Override
    public Integer call() throws IOException, InterruptedException {
        PrintWriter out = spec.commandLine().getOut();
        boolean survived = true;
        for (Parser parser : parsers) {
            String name = parser.name().toLowerCase(Locale.ROOT);
            Path own = folder.toAbsolutePath().resolve(name);
            Path log = own.resolve("log");
            boolean clean = fuzz(parser, own, log);
            Matcher executions = EXECUTIONS.matcher(Files.readString(log, StandardCharsets.ISO_8859_1));
            out.println(name + ": " + (clean ? "survived" : "FAILED, see " + log + ", after") + " "
                    + (executions.find() ? executions.group(1) : "some") + " inputs");
            out.flush();
            survived &= clean;
        }
        return survived ? 0 : 1;
    }

    private boolean fuzz(Parser parser, Path own, Path log) throws IOException, InterruptedException {
        Path corpus = Files.createDirectories(own.resolve("corpus"));
        List<byte[]> seeds = Seeds.of(parser);
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(corpus.resolve("seed-" + i), seeds.get(i));
        }
        Process jazzer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-XX:+UseSerialGC",
                        "-XX:+EnableDynamicAgentLoading",
                        "-XX:-OmitStackTraceInFastThrow",
                        "--enable-native-access=ALL-UNNAMED",
                        "-D" + FuzzTarget.PARSER + "=" + parser,
                        "-D" + FuzzTarget.FOLDER + "=" + own,
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + FuzzTarget.class.getName(),
                        "--instrumentation_includes=io.fabrictwin.**",
                        "--custom_hook_includes=io.fabrictwin.**",
                        // Configs and profiles hold regular expressions by design.
                        "--disabled_hooks=com.code_intelligence.jazzer.sanitizers.RegexInjection",
                        "--reproducer_path=" + own,
                        "-artifact_prefix=" + own + "/",
                        "-max_total_time="
                                + Math.max(1, Quantities.duration(duration).toSeconds()),
                        "-timeout=60",
                        "-print_final_stats=1",
                        corpus.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        return jazzer.waitFor() == 0;
    }
}
