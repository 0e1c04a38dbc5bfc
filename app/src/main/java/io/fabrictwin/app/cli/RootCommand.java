package io.fabrictwin.app.cli;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** The list of commands, and the options that all of them take. */
@Command(
        name = "fabric-twin",
        description = "A digital twin of scheduled Ethernet fabrics. Start with 'fabric-twin demo'.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        usageHelpAutoWidth = true,
        versionProvider = RootCommand.Version.class)
final class RootCommand implements Callable<Integer> {
    private static final List<Class<?>> COMMANDS = List.of(
            // The pipeline
            DemoCommand.class,
            RunCommand.class,
            IngestCommand.class,

            // The operator's questions
            StatusCommand.class,
            IncidentsCommand.class,
            MaintenanceCommand.class,
            LinksCommand.class,
            JobCommand.class,
            CablingCommand.class,
            ReportCommand.class,
            QueryCommand.class,

            // Recordings
            ReplayCommand.class,
            WhatIfCommand.class,
            RecordCommand.class,
            ConvertCommand.class,

            // Devices
            ProbeCommand.class,

            // The emulator
            SimulateCommand.class,
            EmulateCommand.class,
            CompletionCommand.class);

    @Spec
    CommandSpec spec;

    private boolean verbose;

    @Option(names = "--verbose", scope = ScopeType.INHERIT, description = "Show detailed logs and stack traces.")
    void setVerbose(boolean on) {
        verbose = on;
        if (on) {
            Configurator.setRootLevel(Level.INFO);
            Configurator.setLevel("io.fabrictwin", Level.DEBUG);
        }
    }

    /** Building a command takes about 10 ms, so those that the arguments do not name get only their line in the help. */
    CommandLine commandLine(List<String> args) {
        CommandLine root = new CommandLine(this);
        for (Class<?> type : COMMANDS) {
            Command command = type.getAnnotation(Command.class);
            CommandSpec listed = CommandSpec.create();
            listed.usageMessage().description(command.description());
            root.addSubcommand(
                    command.name(), args.contains(command.name()) || args.contains("completion") ? type : listed);
        }
        return root;
    }

    boolean verbose() {
        return verbose;
    }

    @Override
    public Integer call() {
        spec.commandLine().usage(spec.commandLine().getErr());
        return Cli.BAD_INPUT;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = RootCommand.class.getPackage().getImplementationVersion();
            return new String[] {"fabric-twin " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
