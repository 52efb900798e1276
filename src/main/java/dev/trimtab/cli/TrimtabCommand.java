package dev.trimtab.cli;

import static java.util.Objects.requireNonNull;

import dev.trimtab.platform.cluster.Release;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The list of commands. */
@RegisterForReflection
@Command(
        name = "trimtab",
        description = "All of a Kubernetes cluster's autoscaling in one process.",
        footer =
                "%nIn a checkout or the release archive, `trimtab demo` plays the examples and `trimtab bench` measures.",
        versionProvider = TrimtabCommand.Version.class)
final class TrimtabCommand {
    static final List<Class<?>> COMMANDS = List.of(
            ReportCommand.class,
            RunCommand.class,
            ManifestsCommand.class,
            CheckCommand.class,
            CleanupCommand.class,
            StatusCommand.class,
            ExplainCommand.class,
            PauseCommand.class,
            ResumeCommand.class,
            RecommendCommand.class,
            ForecastCommand.class,
            SimulateCommand.class,
            NannyCommand.class,
            XelonCommand.class);

    @Mixin
    CommonOptions common = new CommonOptions();

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    @RegisterForReflection
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"trimtab " + Release.version()};
        }
    }

    /** The command of this name, or else all of them. Each that is read costs start-up time, and the sidecar memory. */
    static List<Class<?>> commands(List<Class<?>> all, String name) {
        List<Class<?>> named = all.stream()
                .filter(type ->
                        requireNonNull(type.getAnnotation(Command.class)).name().equals(name))
                .toList();
        return named.isEmpty() ? all : named;
    }
}
