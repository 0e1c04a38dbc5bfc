package io.fabrictwin.collectors.fboss;

import io.fabrictwin.collectors.fboss.AgentSample.Struct;
import io.fabrictwin.collectors.gnmi.state.MappingOptions;
import io.fabrictwin.collectors.importers.BadMessage;
import io.fabrictwin.collectors.importers.Documents;
import io.fabrictwin.collectors.session.Advice;
import io.fabrictwin.collectors.session.ProbeResult;
import io.fabrictwin.collectors.session.SampleSink;
import io.fabrictwin.collectors.session.Session;
import io.fabrictwin.collectors.session.Source;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.Frame;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An FBOSS box, read by a command that prints what {@code fboss2} shows of it. */
public final class FbossSource implements Source {
    private static final String HOST = "{host}";
    private static final String COMMAND = "command";

    private static final List<Advice> ADVICE = List.of(
            new Advice(
                    Metric.PFC_OUT_NS,
                    "Set txPfcDurationEnable in each port's pfc, if its chip can count the time that it pauses its host."),
            new Advice(
                    Metric.PFC_IN_NS,
                    "Set rxPfcDurationEnable in each port's pfc, if its chip can count the time that its host pauses it."),
            new Advice(
                    null,
                    "Lower the agent's update_watermark_stats_interval_s and update_voq_stats_interval_s from 60, and set counter-refresh to match."));

    private final AgentCommand command;
    private final MappingOptions options;

    /** The {@code fboss} keys at the top of the config, or those of a target. */
    public record Settings(List<String> command, Duration timeout) {
        public static final Settings NONE = new Settings(List.of(), Duration.ofSeconds(30));

        /** A targets file is often written by another program, which must not get to choose what the collector runs. */
        public Settings with(YamlSection section, boolean isTargetsFile) {
            if (isTargetsFile && section.has(COMMAND)) {
                throw section.error(
                        COMMAND,
                        "only the config itself may name a command; put it there as fboss.command, with " + HOST
                                + " for the box");
            }
            List<String> arguments = section.has(COMMAND) ? section.texts(COMMAND) : command;
            if (arguments.size() == 1 && arguments.get(0).contains(" ") && !new File(arguments.get(0)).exists()) {
                throw section.error(
                        COMMAND,
                        "is run with no shell, so write it as a list, such as [ssh, \"" + HOST + "\", dump-stats]");
            }
            Duration limit = section.duration("timeout", timeout);
            if (limit.toMillis() < 100 || limit.toMinutes() > 60) {
                throw section.error("timeout", "must be between 100ms and 1h");
            }
            return new Settings(arguments, limit);
        }
    }

    private FbossSource(AgentCommand command, MappingOptions options) {
        this.command = command;
        this.options = options;
    }

    /** The host is asked for only if the command has a place for it. */
    public static FbossSource of(Settings settings, Supplier<String> host, MappingOptions options, YamlSection target) {
        if (settings.command().isEmpty()) {
            throw target.error("fboss", "needs a command, here or at the top of the config");
        }
        if (settings.command().stream().anyMatch(argument -> argument.contains(HOST))
                && host.get().startsWith("-")) {
            throw target.error(
                    "fboss", "the host " + Text.quote(host.get()) + " would be taken for an option of the command");
        }
        List<String> arguments = settings.command().stream()
                .map(argument -> argument.contains(HOST) ? argument.replace(HOST, host.get()) : argument)
                .toList();
        return new FbossSource(new AgentCommand(arguments, settings.timeout()), options);
    }

    @Override
    public String protocol() {
        return "fboss";
    }

    @Override
    public Session start(SampleSink sink) {
        Thread thread = new Thread(() -> collect(sink), "fboss-" + sink.device());
        thread.setDaemon(true);
        thread.start();
        return thread::interrupt;
    }

    @Override
    public ProbeResult probe(String device) {
        Tally tally = new Tally();
        List<Frame> frames = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        FbossMapper mapper = new FbossMapper(device, options, tally, frames::add);
        try {
            AgentSample sample = read(tally, notes::add);
            mapper.map(sample, ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()));
            mapper.finish();
            mapper.assumptions().forEach(assumed -> notes.add(assumed + " link-speed overrides it."));
            return new ProbeResult(
                    protocol(), ("FBOSS " + sample.hostname()).strip(), protocol(), frames, tally, notes, ADVICE);
        } catch (IOException e) {
            throw new UnavailableException(Text.printable(String.valueOf(e.getMessage())), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException("the probe was interrupted", e);
        }
    }

    private void collect(SampleSink sink) {
        FbossMapper mapper = new FbossMapper(sink.device(), options, sink.tally(), sink::send);
        long intervalNs = sink.interval().toNanos();
        long dueNs = System.nanoTime();
        try {
            while (true) {
                try {
                    mapper.map(read(sink.tally(), sink::problem), sink.nowNs());
                    sink.synced();
                } catch (IOException | RuntimeException e) {
                    sink.disconnected(e instanceof IOException ? String.valueOf(e.getMessage()) : e.toString());
                }
                // Samples that were missed are skipped, never made up in a rush.
                dueNs += intervalNs * (1 + Math.max(0, System.nanoTime() - dueNs) / intervalNs);
                TimeUnit.NANOSECONDS.sleep(dueNs - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** A reply that cannot be read costs itself alone. The status of a command that runs several says only how the last ended. */
    private AgentSample read(Tally tally, Consumer<String> problems) throws IOException, InterruptedException {
        AgentCommand.Output output = command.run();
        Documents documents = new Documents(new StringReader(output.text()), FbossFile.BUFFER_CHARS);
        AgentSample sample = new AgentSample();
        String firstProblem = "";
        for (int unreadable = 0; unreadable < FbossFile.MAX_UNREADABLE; ) {
            try {
                AgentSample reply = AgentSample.read(documents);
                if (reply == null) {
                    break;
                }
                sample.add(reply);
            } catch (BadMessage e) {
                unreadable++;
                String problem = String.valueOf(e.getMessage());
                if (!AgentSample.isFsdbTime(problem)) {
                    tally.bad(problem);
                    firstProblem = firstProblem.isEmpty() ? "; it printed " + problem : firstProblem;
                }
            }
        }
        if (sample.isEmpty()) {
            throw new IOException(
                    output.ending() + (firstProblem.isEmpty() ? "; it printed nothing of the agent" : firstProblem));
        }
        if (sample.all(Struct.PORT_STATS).isEmpty()) {
            problems.accept("no counters came, for which the agent needs publish_stats_to_fsdb; " + output.ending()
                    + firstProblem);
        } else if (sample.all(Struct.PORT_STATE).isEmpty()) {
            problems.accept("no ports' state came, for which the agent needs publish_state_to_fsdb; " + output.ending()
                    + firstProblem);
        }
        return sample;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FbossSource that && command.equals(that.command) && options.equals(that.options);
    }

    @Override
    public int hashCode() {
        return Objects.hash(command, options);
    }
}
