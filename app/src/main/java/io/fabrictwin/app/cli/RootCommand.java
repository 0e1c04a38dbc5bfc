package io.fabrictwin.app.cli;

import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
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
        versionProvider = RootCommand.Version.class,
        subcommands = {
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
            CompletionCommand.class,
        })
final class RootCommand implements Callable<Integer> {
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
