package io.fabrictwin.app.cli;

import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.app.pipeline.Pipeline;
import io.fabrictwin.app.pipeline.PipelineRole;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.schemas.input.BadInputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Run the pipeline on real targets, until Ctrl-C.")
final class RunCommand implements Callable<Integer> {
    private static final Logger LOG = LoggerFactory.getLogger(RunCommand.class);
    private static final Duration LOOK_EVERY = Duration.ofMillis(500);
    private static final Duration PATIENCE_AT_STOP = Duration.ofSeconds(30);

    @Mixin
    StoreOptions options;

    @Option(
            names = "--role",
            split = ",",
            paramLabel = "ROLE",
            description = "Run only these: collector, analytics, console. Default: all.")
    List<PipelineRole> named = new ArrayList<>();

    @Option(names = "--duration", paramLabel = "TIME", description = "Stop after this long, such as 10m.")
    @Nullable
    Duration duration;

    @Override
    public Integer call() {
        Config config = options.config();
        Set<PipelineRole> roles = roles(config);
        RunKey flow = RunKey.live(config.fabric());
        try (StopSignal stop = StopSignal.listen();
                Pipeline pipeline = Pipeline.open(config, options.directory(), roles)) {
            pipeline.serve(flow.scope());
            if (roles.contains(PipelineRole.COLLECTOR)) {
                pipeline.collect(flow, config.collector(), config.settings());
            }
            watch(pipeline, stop, roles.stream().map(Json::label).collect(Collectors.joining(", ")));
            LOG.info("stopping");
            pipeline.stopCollecting();
            // On a shared Kafka other processes go on. With an embedded one, nobody would store the last windows.
            if (config.kafka().connection() == null && roles.contains(PipelineRole.ANALYTICS)) {
                pipeline.drain(PATIENCE_AT_STOP, left -> {});
            }
        }
        return 0;
    }

    private void watch(Pipeline pipeline, StopSignal stop, String roles) {
        long startNs = System.nanoTime();
        boolean announced = false;
        while (!stop.await(LOOK_EVERY) && (duration == null || System.nanoTime() - startNs < duration.toNanos())) {
            pipeline.check();
            if (!announced && pipeline.problems().isEmpty()) {
                LOG.info("running: {}. 'fabric-twin status' shows the fabric", roles);
                pipeline.notes().forEach(note -> LOG.info("{}", note));
                announced = true;
            }
        }
    }

    private Set<PipelineRole> roles(Config config) {
        Set<PipelineRole> roles = named.isEmpty() ? EnumSet.allOf(PipelineRole.class) : EnumSet.copyOf(named);
        if (roles.contains(PipelineRole.COLLECTOR) && !config.collector().hasTargets()) {
            throw new BadInputException(
                    (options.hasConfigFile() ? "the config names no targets" : "give --config a file with targets")
                            + ": see docs/reference/config.md, or leave out the collector with --role analytics,console");
        }
        return roles;
    }
}
