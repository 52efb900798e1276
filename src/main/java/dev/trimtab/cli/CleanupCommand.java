package dev.trimtab.cli;

import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.tools.migration.Cleanup;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.InstantSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The last step of going back. */
@RegisterForReflection
@Command(
        name = "cleanup",
        description = "Remove the webhook, APIService, taints, cordons and forecasts that a stopped Trimtab has left.",
        footer = "%nYour objects and checkpoints stay. It is safe to run again.")
final class CleanupCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Option(names = "--dry-run", description = "Say what would be done, and write nothing.")
    boolean dryRun;

    @Option(
            names = "--force",
            description =
                    "Go on although Lease trimtab is live, and also clear nodes whose machines are being deleted.")
    boolean force;

    @Option(names = "--to-hpas", description = "Replace each HorizontalScaler by an HPA with the same name and spec.")
    boolean toHpas;

    @Override
    public void run() {
        ApiServer api = cluster.open().api();
        new Cleanup(
                        api,
                        ClusterOptions.writes(api),
                        new Cleanup.Options(dryRun, force, toHpas),
                        spec.commandLine().getOut()::println)
                .run(InstantSource.system());
    }
}
