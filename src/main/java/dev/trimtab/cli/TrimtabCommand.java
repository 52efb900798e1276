package dev.trimtab.cli;

import static java.util.Objects.requireNonNull;

import dev.trimtab.cluster.Release;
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
        versionProvider = TrimtabCommand.Version.class)
final class TrimtabCommand {
    private static final List<Class<?>> COMMANDS = List.of(
            RunCommand.class,
            DemoCommand.class,
            ManifestsCommand.class,
            CheckCommand.class,
            CleanupCommand.class,
            ExplainCommand.class,
            PauseCommand.class,
            ResumeCommand.class,
            RecommendCommand.class,
            ForecastCommand.class,
            SimulateCommand.class,
            NannyCommand.class,
            XelonCommand.class,
            BenchCommand.class);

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
    static List<Class<?>> commands(String name) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(type ->
                        requireNonNull(type.getAnnotation(Command.class)).name().equals(name))
                .toList();
        return named.isEmpty() ? COMMANDS : named;
    }
}
