package dev.trimtab.cli;

import static java.util.Objects.requireNonNull;

import dev.trimtab.cli.flags.Nanny18Flags;
import dev.trimtab.cli.flags.NannyFlags;
import dev.trimtab.cli.flags.UpstreamFlags;
import dev.trimtab.platform.cluster.connection.Kubeconfig;
import dev.trimtab.runtime.Nanny;
import dev.trimtab.runtime.Standalone;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.core.Vertx;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** addon-resizer's sidecar. */
@RegisterForReflection
@Command(
        name = "nanny",
        description = "Size one container by the size of the cluster, with addon-resizer's flags.",
        footer = "%nAny flag marked 1.8 selects the rules of addon-resizer 1.8. Otherwise those of 2.x apply.")
final class NannyCommand implements Runnable, UpstreamFlags.Aware {
    private static final String OLDER = "1.8";

    @Spec
    CommandSpec command;

    @Mixin
    CommonOptions common = new CommonOptions();

    @Mixin
    NannyFlags flags = new NannyFlags();

    @Mixin(name = OLDER)
    Nanny18Flags older = new Nanny18Flags();

    @Option(
            names = "--context",
            paramLabel = "NAME",
            description = "The kubeconfig's context. Otherwise its current one.")
    @Nullable
    String context;

    @Override
    public UpstreamFlags upstream() {
        return UpstreamFlags.logging();
    }

    @Override
    public void run() {

        Nanny.Config config = config();
        Vertx vertx = Standalone.start(common.verbose || flags.verbose());
        Nanny.run(
                config, new Kubeconfig("--kubeconfig", older.kubeconfig(), context, System.getenv()).connect(), vertx);
    }

    Nanny.Config config() {
        Optional<String> olderFlag = requireNonNull(command.mixins().get(OLDER)).options().stream()
                .map(OptionSpec::longestName)
                .filter(command.commandLine().getParseResult()::hasMatchedOption)
                .findFirst();
        return older.config(
                flags.sizing(older, olderFlag),
                flags.pollPeriod(),
                warning -> command.commandLine().getErr().println("warning: " + warning));
    }
}
